package dev.bellman.env.atari;

import java.awt.image.BufferedImage;
import java.util.Arrays;

/** A console's last two frames, and the RGB image that is made of them. */
final class Screen {
    private final Console console;
    // For each palette index, its luminance above its colour: the larger of two entries is the brighter.
    private final int[] shades = new int[256];
    private final byte[] rgb;
    private byte[] latest;
    private byte[] previous;

    Screen(Console console) {
        this.console = console;
        latest = new byte[console.height() * console.width()];
        previous = new byte[latest.length];
        rgb = new byte[3 * latest.length];
        int[] palette = console.palette();
        for (int i = 0; i < palette.length; i++) {
            int colour = palette[i];
            long luminance =
                    Math.round(0.2989 * (colour >> 16) + 0.5870 * (colour >> 8 & 0xff) + 0.1140 * (colour & 0xff));
            shades[i] = (int) (luminance - 128) << 24 | colour;
        }
    }

    void capture() {
        byte[] spare = previous;
        previous = latest;
        latest = spare;
        console.readScreen(latest);
    }

    byte[] latest() {
        return brighter(latest, latest);
    }

    /** Each pixel whole from the frame in which it is brighter, so that its grey is the maximum of the two greys. */
    byte[] pooled() {
        return brighter(latest, previous);
    }

    BufferedImage picture() {
        BufferedImage image = new BufferedImage(console.width(), console.height(), BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < latest.length; i++) {
            int at = 3 * i;
            image.setRGB(
                    i % console.width(),
                    i / console.width(),
                    (rgb[at] & 0xff) << 16 | (rgb[at + 1] & 0xff) << 8 | (rgb[at + 2] & 0xff));
        }
        return image;
    }

    /** Most rows of a game's screen repeat the one above, and are copied. */
    private byte[] brighter(byte[] one, byte[] other) {
        int width = console.width();
        for (int start = 0; start < one.length; start += width) {
            if (repeats(one, start, width) && repeats(other, start, width)) {
                System.arraycopy(rgb, 3 * (start - width), rgb, 3 * start, 3 * width);
            } else {
                colour(one, other, start, start + width);
            }
        }
        return rgb;
    }

    private static boolean repeats(byte[] frame, int start, int width) {
        return start > 0 && Arrays.equals(frame, start - width, start, frame, start, start + width);
    }

    private void colour(byte[] one, byte[] other, int from, int to) {
        for (int i = from; i < to; i++) {
            int shade = Math.max(shades[one[i] & 0xff], shades[other[i] & 0xff]);
            rgb[3 * i] = (byte) (shade >> 16);
            rgb[3 * i + 1] = (byte) (shade >> 8);
            rgb[3 * i + 2] = (byte) shade;
        }
    }
}
