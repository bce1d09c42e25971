package dev.bellman.core.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.PreprocessorContract;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class BuiltInPreprocessorsTest {
    private static final Box FLOATS = Box.of(new float[] {-1, 1000}, new float[] {1, 3000});

    private static <S extends Record> Preprocessor<?, ?> make(
            PreprocessorProvider<S> provider, String yaml, Space<?> input) {
        return provider.create(Settings.of(provider.settings(), yaml), input);
    }

    private abstract static class BuiltIn<I> extends PreprocessorContract<I> {
        private final PreprocessorProvider<?> provider;
        private final String yaml;

        BuiltIn(PreprocessorProvider<?> provider, String yaml, Space<I> input) {
            super(input);
            this.provider = provider;
            this.yaml = yaml;
        }

        @Override
        protected Preprocessor<?, ?> create(Space<I> input) {
            return make(provider, yaml, input);
        }
    }

    @Nested
    class OneHot extends BuiltIn<Integer> {
        OneHot() {
            super(new OneHotProvider(), "", new Discrete(5));
        }

        @Test
        void hasASingleOne() {
            var filter = new OneHotProvider()
                    .create(new NoSettings(), new Discrete(3))
                    .newFilter();
            filter.apply(0);
            assertThat(filter.apply(2)).containsExactly(0, 0, 1);
        }
    }

    @Nested
    class HistoryOfFloats extends BuiltIn<float[]> {
        HistoryOfFloats() {
            super(new HistoryProvider(), "length: 3", FLOATS);
        }
    }

    @Nested
    class HistoryOfImages extends BuiltIn<byte[]> {
        HistoryOfImages() {
            super(new HistoryProvider(), "", Bytes.of(3, 2));
        }
    }

    @Nested
    class Normalize extends BuiltIn<float[]> {
        Normalize() {
            super(new NormalizeProvider(), "limit: 1.5", FLOATS);
        }

        @Test
        void usesTheMomentsUpToTheFreeze() {
            var normalize = new NormalizeProvider()
                    .create(new NormalizeProvider.Options(10, Optional.of(2L)), Box.unbounded(2));
            Stream.of(1f, 5f, 1000f).forEach(value -> normalize.learn(new float[] {value, 7}));
            assertThat(normalize.newFilter().apply(new float[] {7, 7})).containsExactly(2, 0);
            assertThat(normalize.newFilter().apply(new float[] {-100, 8})).containsExactly(-10, 1);
        }
    }

    @Nested
    class Background extends BuiltIn<byte[]> {
        Background() {
            super(new BackgroundProvider(), "", Bytes.of(3, 2));
        }

        @Test
        void subtractsEachPixelsMajorityUpToTheFreeze() {
            var background = new BackgroundProvider().create(new BackgroundProvider.Options(5), Bytes.of(1, 3));
            IntStream.of(9, 50, 50, 7, 50, 1, 1, 1, 1, 1, 1)
                    .forEach(value -> background.learn(new byte[] {(byte) value, 0, (byte) 200}));

            assertThat(background.newFilter().apply(new byte[] {50, 0, (byte) 200}))
                    .containsExactly(128, 128, 128);
            assertThat(background.newFilter().apply(new byte[] {40, (byte) 255, 0}))
                    .containsExactly(118, 255, 0);
        }
    }

    @Nested
    class ClipReward extends BuiltIn<float[]> {
        ClipReward() {
            super(new ClipRewardProvider(), "", FLOATS);
        }

        @Test
        void clipsBothWays() {
            assertThat(DoubleStream.of(-7, 0.5, 7).map(create(FLOATS)::reward)).containsExactly(-1.0, 0.5, 1.0);
        }
    }

    @Nested
    class Grey extends BuiltIn<byte[]> {
        Grey() {
            super(new GreyProvider(), "", Bytes.of(7, 5, 4));
        }

        @Test
        void weighsTheColoursAsTheEyeDoes() {
            byte[] redGreenBlueWhite = {-1, 0, 0, 0, -1, 0, 0, 0, -1, -1, -1, -1};
            assertThat(new GreyProvider()
                            .create(new NoSettings(), Bytes.of(2, 2, 3))
                            .newFilter()
                            .apply(redGreenBlueWhite))
                    .containsExactly(76, 150, 29, 255);
        }
    }

    @Nested
    class ResizeGrey extends BuiltIn<byte[]> {
        ResizeGrey() {
            super(new ResizeProvider(), "{height: 6, width: 21}", Bytes.of(15, 40));
        }
    }

    @Nested
    class ResizeColour extends BuiltIn<byte[]> {
        ResizeColour() {
            super(new ResizeProvider(), "{height: 3, width: 9}", Bytes.of(7, 5, 3));
        }
    }

    @Property(seed = "1")
    void aResizedPixelIsTheMeanOfItsArea(
            @ForAll @IntRange(min = 1, max = 12) int height,
            @ForAll @IntRange(min = 1, max = 12) int width,
            @ForAll @IntRange(min = 1, max = 12) int newHeight,
            @ForAll @IntRange(min = 1, max = 12) int newWidth,
            @ForAll boolean striped) {
        Bytes input = Bytes.of(height, width, 2);
        byte[] image = striped ? stripes(input, new Rng(width)) : input.sample(new Rng(height));
        byte[] resized = new ResizeProvider()
                .create(new ResizeProvider.Options(newHeight, newWidth), input)
                .newFilter()
                .apply(image);
        // On a grid fine enough for both sizes, every point lies in one old pixel and in one new one.
        double[] sums = new double[resized.length];
        for (int y = 0; y < height * newHeight; y++) {
            for (int x = 0; x < width * newWidth; x++) {
                for (int channel = 0; channel < 2; channel++) {
                    sums[(y / height * newWidth + x / width) * 2 + channel] +=
                            image[(y / newHeight * width + x / newWidth) * 2 + channel] & 0xff;
                }
            }
        }
        for (int i = 0; i < sums.length; i++) {
            assertThat(resized[i] & 0xff).isEqualTo(Math.round(sums[i] / (height * width)));
        }
    }

    @Property(seed = "1")
    void aGreyPixelDependsOnItsColourAlone(@ForAll long seed, @ForAll @IntRange(min = 3, max = 4) int channels) {
        Bytes input = Bytes.of(12, 5, channels);
        byte[] image = stripes(input, new Rng(seed));
        byte[] grey =
                new GreyProvider().create(new NoSettings(), input).newFilter().apply(image);
        for (int pixel = 0; pixel < grey.length; pixel++) {
            int at = pixel * channels;
            int sum = 2989 * (image[at] & 0xff) + 5870 * (image[at + 1] & 0xff) + 1140 * (image[at + 2] & 0xff);
            assertThat(grey[pixel] & 0xff).isEqualTo(Math.round(sum / 10_000.0));
        }
    }

    /** Most rows repeat the one above, some but for one value. */
    private static byte[] stripes(Bytes space, Rng random) {
        byte[] image = space.sample(random);
        int line = image.length / space.shape().dim(0);
        for (int start = line; start < image.length; start += line) {
            if (random.nextInt(6) > 0) {
                System.arraycopy(image, start - line, image, start, line);
            }
            if (random.nextInt(6) == 0) {
                image[start + random.nextInt(line)] = (byte) random.nextInt(256);
            }
        }
        return image;
    }

    @Test
    void observationsOfTheWrongKindAreRefusedWithTheReason() {
        Map.of(
                        "one-hot needs discrete", () -> make(new OneHotProvider(), "", FLOATS),
                        "put one-hot before it", () -> make(new HistoryProvider(), "", new Discrete(2)),
                        "normalize needs observations of floats", () -> make(new NormalizeProvider(), "", Bytes.of(2)),
                        "grey needs an RGB", () -> make(new GreyProvider(), "", Bytes.of(84, 84)),
                        "resize needs one image", (Runnable) () -> make(new ResizeProvider(), "", Bytes.of(4, 84, 84)))
                .forEach((reason, attempt) -> assertThatThrownBy(attempt::run)
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining(reason));
    }
}
