package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VideoTest {
    private record Frame(int[] pixels, int centiseconds) {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_3BYTE_BGR})
    void playsBackEveryPixel(int type) throws IOException {
        Rng random = new Rng(1);
        int[] pixels = new int[20 * 10];
        Arrays.fill(pixels, 0xff000000);
        List<BufferedImage> pictures = new ArrayList<>();
        for (int frame = 0; frame < 30; frame++) {
            for (int change = 0; change < frame % 4; change++) {
                pixels[random.nextInt(pixels.length)] = 0xff000000 | random.nextInt(1 << 24);
            }
            pictures.add(picture(type, pixels));
        }
        List<Frame> frames = video(pictures, 10, Video.Limit.GENEROUS);

        assertThat(frames).hasSize(31);
        for (int i = 0; i < pictures.size(); i++) {
            assertThat(frames.get(i).pixels()).as("frame %d", i).isEqualTo(pixels(pictures.get(i)));
            assertThat(frames.get(i).centiseconds()).isEqualTo(10);
        }
    }

    @Test
    void keepsTheCommonestOfTooManyColoursExactAndTheRestNear() throws IOException {
        int[] pixels = IntStream.range(0, 1000)
                .map(i -> 0xff000000 | (i < 400 ? (i / 20 << 16) + i % 20 : 0xffffff))
                .toArray();
        int[] shown = video(List.of(picture(BufferedImage.TYPE_INT_RGB, pixels)), 10, Video.Limit.GENEROUS)
                .getFirst()
                .pixels();
        assertThat(Arrays.stream(shown, 400, 1000)).containsOnly(0xffffffff);
        assertThat(Arrays.stream(shown, 0, 400)).allMatch(rgb -> (rgb & 0xe0ffe0) == 0);
    }

    @Test
    void aTransparentPictureLiesOnWhite() throws IOException {
        List<Frame> frames =
                video(List.of(picture(BufferedImage.TYPE_INT_ARGB, new int[20])), 10, Video.Limit.GENEROUS);
        assertThat(frames.getFirst().pixels()).containsOnly(0xffffffff);
    }

    @Test
    void aFastEnvironmentKeepsItsPaceWithFewerFramesUpToTheLimit() throws IOException {
        List<BufferedImage> pictures = Collections.nCopies(500, picture(BufferedImage.TYPE_INT_RGB, new int[20]));
        List<Frame> frames = video(pictures, 70, new Video.Limit(70, 25, Long.MAX_VALUE));
        assertThat(frames).hasSize(71);
        assertThat(frames.stream().limit(70).mapToInt(Frame::centiseconds).sum())
                .isEqualTo(300);
    }

    @Test
    void refusesPicturesOfChangingSize() {
        List<BufferedImage> pictures = List.of(
                picture(BufferedImage.TYPE_INT_RGB, new int[20]), picture(BufferedImage.TYPE_INT_RGB, new int[40]));
        assertThatThrownBy(() -> video(pictures, 10, Video.Limit.GENEROUS))
                .isInstanceOf(BellmanException.class)
                .hasMessageContaining("20x2 pixels after one of 20x1");
    }

    private static BufferedImage picture(int type, int[] pixels) {
        BufferedImage picture = new BufferedImage(20, pixels.length / 20, type);
        picture.setRGB(0, 0, 20, picture.getHeight(), pixels, 0, 20);
        return picture;
    }

    private static int[] pixels(BufferedImage picture) {
        return picture.getRGB(0, 0, 20, picture.getHeight(), null, 0, 20);
    }

    /** Records an episode that shows these pictures, and plays the GIF as a viewer would. */
    private List<Frame> video(List<BufferedImage> pictures, int pace, Video.Limit limit) throws IOException {
        Slides slides = new Slides(pictures, pace);
        Video video = new Video(limit);
        slides.reset(0);
        video.see(slides, false);
        for (int i = 1; i < pictures.size(); i++) {
            video.see(slides, slides.step(0).terminated());
        }
        Path file = folder.resolve("video.gif");
        video.write(file);
        ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
        reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(Files.readAllBytes(file))));
        BufferedImage screen = new BufferedImage(20, pictures.getFirst().getHeight(), BufferedImage.TYPE_INT_ARGB);
        Graphics2D pen = screen.createGraphics();
        List<Frame> frames = new ArrayList<>();
        for (int i = 0; i < reader.getNumImages(true); i++) {
            IIOMetadataNode tree =
                    (IIOMetadataNode) reader.getImageMetadata(i).getAsTree("javax_imageio_gif_image_1.0");
            pen.drawImage(
                    reader.read(i),
                    number(tree, "ImageDescriptor", "imageLeftPosition"),
                    number(tree, "ImageDescriptor", "imageTopPosition"),
                    null);
            frames.add(new Frame(pixels(screen), number(tree, "GraphicControlExtension", "delayTime")));
        }
        return frames;
    }

    private static int number(IIOMetadataNode tree, String element, String attribute) {
        return Integer.parseInt(
                ((IIOMetadataNode) tree.getElementsByTagName(element).item(0)).getAttribute(attribute));
    }

    private static final class Slides implements Environment<Integer, Integer>, Rendered {
        private final List<BufferedImage> pictures;
        private final int pace;
        private int position;

        Slides(List<BufferedImage> pictures, int pace) {
            this.pictures = pictures;
            this.pace = pace;
        }

        @Override
        public Space<Integer> observationSpace() {
            return new Discrete(pictures.size());
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(1);
        }

        @Override
        public Integer reset(long seed) {
            position = 0;
            return position;
        }

        @Override
        public Step<Integer> step(Integer action) {
            return new Step<>(++position, 0, position == pictures.size() - 1);
        }

        @Override
        public BufferedImage render() {
            return pictures.get(position);
        }

        @Override
        public int stepsPerSecond() {
            return pace;
        }
    }
}
