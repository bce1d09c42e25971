package dev.bellman.report;

import java.awt.Point;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a frame that differs from the one before, in at most 255 colours. Unchanged pixels are transparent. */
record FrameDelta(Point corner, BufferedImage image) {
    private static final int COLOURS = 255;

    private static final class Colour {
        private final int rgb;
        private int pixels;
        private byte index;

        Colour(int rgb) {
            this.rgb = rgb;
        }
    }

    /** Both frames are RGB pixels, row by row. */
    static FrameDelta between(int[] before, int[] after, int width) {
        int left = width;
        int right = 0;
        int top = -1;
        int bottom = 0;
        for (int y = 0, row = 0; row < after.length; y++, row += width) {
            int first = Arrays.mismatch(before, row, row + width, after, row, row + width);
            if (first >= 0) {
                left = Math.min(left, first);
                while (right < width
                        && (first = Arrays.mismatch(before, row + right, row + width, after, row + right, row + width))
                                >= 0) {
                    right += first + 1;
                }
                top = top < 0 ? y : top;
                bottom = y + 1;
            }
        }
        return top < 0
                ? cut(before, after, width, new Point(), 1, 1)
                : cut(before, after, width, new Point(left, top), right - left, bottom - top);
    }

    private static FrameDelta cut(int[] before, int[] after, int stride, Point corner, int width, int height) {
        Map<Integer, Colour> byRgb = new LinkedHashMap<>();
        @Nullable Colour[] changed = new Colour[width * height];
        Colour last = null;
        for (int y = 0; y < height; y++) {
            int row = (corner.y + y) * stride + corner.x;
            for (int x = 0; x < width; x++) {
                int rgb = after[row + x];
                if (rgb != before[row + x]) {
                    if (last == null || last.rgb != rgb) {
                        last = byRgb.computeIfAbsent(rgb, Colour::new);
                    }
                    last.pixels++;
                    changed[y * width + x] = last;
                }
            }
        }
        BufferedImage image = new BufferedImage(
                width, height, BufferedImage.TYPE_BYTE_INDEXED, palette(new ArrayList<>(byRgb.values())));
        byte[] indexes = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        for (int i = 0; i < indexes.length; i++) {
            Colour colour = changed[i];
            indexes[i] = colour == null ? 0 : colour.index;
        }
        return new FrameDelta(corner, image);
    }

    /** Keeps the commonest colours exactly, and gives each of the others the nearest of those. Index 0 is transparent. */
    private static IndexColorModel palette(List<Colour> colours) {
        if (colours.size() > COLOURS) {
            colours.sort((a, b) -> b.pixels - a.pixels);
        }
        int[] kept = new int[Math.clamp(colours.size(), 3, COLOURS) + 1];
        for (int i = 0; i < colours.size(); i++) {
            Colour colour = colours.get(i);
            if (i < COLOURS) {
                kept[i + 1] = colour.rgb;
            }
            colour.index = (byte) (i < COLOURS ? i + 1 : nearest(kept, colour.rgb));
        }
        return new IndexColorModel(Byte.SIZE, kept.length, kept, 0, false, 0, DataBufferByte.TYPE_BYTE);
    }

    private static int nearest(int[] palette, int rgb) {
        int best = 1;
        int least = Integer.MAX_VALUE;
        for (int index = 1; index < palette.length; index++) {
            int distance = 0;
            for (int shift = 0; shift < 24; shift += 8) {
                int difference = ((palette[index] >> shift) & 0xff) - ((rgb >> shift) & 0xff);
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                best = index;
            }
        }
        return best;
    }
}
