package dev.bellman.env.remote;

import dev.bellman.api.BellmanException;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;

/** A picture as a message: its height and width, then the red, green and blue bytes of each pixel. */
final class Pictures {
    private Pictures() {}

    static ByteBuffer message(BufferedImage picture) {
        int height = picture.getHeight();
        int width = picture.getWidth();
        ByteBuffer message = Channel.newMessage(Channel.PICTURE, 2 * Integer.BYTES + 3L * height * width)
                .putInt(height)
                .putInt(width);
        for (int pixel : picture.getRGB(0, 0, width, height, null, 0, width)) {
            message.put((byte) (pixel >> 16)).put((byte) (pixel >> 8)).put((byte) pixel);
        }
        return message;
    }

    static BufferedImage read(ByteBuffer content) {
        int height = content.getInt();
        int width = content.getInt();
        if (height < 1 || width < 1 || 3.0 * height * width != content.remaining()) {
            throw new BellmanException("a worker's picture does not have the size that it states");
        }
        int[] pixels = new int[height * width];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (content.get() & 0xFF) << 16 | (content.get() & 0xFF) << 8 | (content.get() & 0xFF);
        }
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, width, height, pixels, 0, width);
        return picture;
    }
}
