package dev.bellman.report;

import dev.bellman.api.BellmanException;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A looping GIF that grows a frame at a time, each stored as what changed. */
final class Gif {
    private static final String FORMAT = "javax_imageio_gif_image_1.0";
    private static final int OPAQUE = 0xff000000;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final ImageOutputStream out = new MemoryCacheImageOutputStream(bytes);
    private final ImageWriter writer =
            ImageIO.getImageWritersByFormatName("gif").next();
    private final int width;
    private final int height;
    private int[] shown;
    private int[] next;
    private int frames;

    Gif(int width, int height) throws IOException {
        this.width = width;
        this.height = height;
        shown = new int[width * height];
        next = new int[width * height];
        writer.setOutput(out);
        writer.prepareWriteSequence(null);
    }

    int frames() {
        return frames;
    }

    long size() throws IOException {
        return out.getStreamPosition();
    }

    void add(BufferedImage picture, int centiseconds) throws IOException {
        if (picture.getWidth() != width || picture.getHeight() != height) {
            throw new BellmanException(
                    "The environment drew a picture of " + picture.getWidth() + "x" + picture.getHeight()
                            + " pixels after one of " + width + "x" + height + "; all must have one size");
        }
        if (picture.getType() == BufferedImage.TYPE_INT_RGB) {
            // getRGB converts a pixel at a time.
            picture.getRaster().getDataElements(0, 0, width, height, next);
        } else {
            picture.getRGB(0, 0, width, height, next, 0, width);
            flatten(next);
        }
        if (frames == 0) {
            Arrays.setAll(shown, i -> ~next[i]);
        }
        write(FrameDelta.between(shown, next, width), centiseconds);
        int[] spare = shown;
        shown = next;
        next = spare;
    }

    /** Holds the last frame for a while, and returns the file. */
    byte[] finish(int centiseconds) throws IOException {
        write(FrameDelta.between(shown, shown, width), centiseconds);
        writer.endWriteSequence();
        writer.dispose();
        out.close();
        return bytes.toByteArray();
    }

    /** Lays pixels over white paper. */
    private static void flatten(int[] pixels) {
        for (int i = 0; i < pixels.length; i++) {
            int alpha = pixels[i] >>> 24;
            int flat = OPAQUE;
            for (int shift = 0; shift < 24; shift += 8) {
                flat |= (255 - (255 - ((pixels[i] >> shift) & 0xff)) * alpha / 255) << shift;
            }
            pixels[i] = flat;
        }
    }

    private void write(FrameDelta delta, int centiseconds) throws IOException {
        BufferedImage image = delta.image();
        IIOMetadataNode root = new IIOMetadataNode(FORMAT);
        child(
                root,
                "ImageDescriptor",
                "imageLeftPosition",
                delta.corner().x,
                "imageTopPosition",
                delta.corner().y,
                "imageWidth",
                image.getWidth(),
                "imageHeight",
                image.getHeight(),
                "interlaceFlag",
                "FALSE");
        child(
                root,
                "GraphicControlExtension",
                "disposalMethod",
                "doNotDispose",
                "userInputFlag",
                "FALSE",
                "transparentColorFlag",
                "TRUE",
                "transparentColorIndex",
                0,
                "delayTime",
                centiseconds);
        if (frames++ == 0) {
            byte[] loopForever = {1, 0, 0};
            child(
                            child(root, "ApplicationExtensions"),
                            "ApplicationExtension",
                            "applicationID",
                            "NETSCAPE",
                            "authenticationCode",
                            "2.0")
                    .setUserObject(loopForever);
        }
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
        // Without a colour table here the writer takes the image's, rather than copy it through a DOM for each frame.
        metadata.setFromTree(FORMAT, root);
        writer.writeToSequence(new IIOImage(image, null, metadata), null);
        out.flush();
    }

    private static IIOMetadataNode child(IIOMetadataNode parent, String name, Object... attributes) {
        IIOMetadataNode child = new IIOMetadataNode(name);
        for (int i = 0; i < attributes.length; i += 2) {
            child.setAttribute(attributes[i].toString(), attributes[i + 1].toString());
        }
        parent.appendChild(child);
        return child;
    }
}
