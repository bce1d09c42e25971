package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** Offers {@code grey}. */
public final class GreyProvider implements PreprocessorProvider<NoSettings> {
    @Override
    public String id() {
        return "grey";
    }

    @Override
    public String description() {
        return "Turn a colour image into its luminance";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("gray", Map.of());
    }

    @Override
    public Preprocessor<byte[], byte[]> create(NoSettings settings, Space<?> input) {
        if (input instanceof Bytes(Shape shape) && shape.rank() == 3 && (shape.dim(2) == 3 || shape.dim(2) == 4)) {
            return new Grey(new Bytes(shape.without(2)), shape.dim(2));
        }
        throw new InvalidInputException(
                "grey needs an RGB or RGBA image of bytes, [height, width, 3 or 4], not " + input);
    }

    /** The weights of ITU-R BT.601, as the Arcade Learning Environment rounds them. */
    private record Grey(Bytes outputSpace, int channels) implements Preprocessor<byte[], byte[]> {
        private static final int RED = 2989;
        private static final int GREEN = 5870;
        private static final int BLUE = 1140;
        private static final int WHOLE = 10_000;

        @Override
        public Filter<byte[], byte[]> newFilter() {
            byte[] grey = new byte[outputSpace.shape().size()];
            int width = outputSpace.shape().dim(1);
            int line = width * channels;
            return image -> {
                for (int start = 0, at = 0; start < grey.length; start += width, at += line) {
                    // Most rows of a drawn image repeat the one above.
                    if (start > 0 && Arrays.equals(image, at - line, at, image, at, at + line)) {
                        System.arraycopy(grey, start - width, grey, start, width);
                    } else {
                        convert(image, grey, start, start + width);
                    }
                }
                return grey;
            };
        }

        /** A loop with a constant stride needs no bounds checks. */
        private void convert(byte[] image, byte[] grey, int from, int to) {
            if (channels == 3) {
                for (int pixel = from; pixel < to; pixel++) {
                    grey[pixel] = luminance(image, 3 * pixel);
                }
            } else {
                for (int pixel = from; pixel < to; pixel++) {
                    grey[pixel] = luminance(image, 4 * pixel);
                }
            }
        }

        private static byte luminance(byte[] image, int at) {
            int sum = RED * (image[at] & 0xff) + GREEN * (image[at + 1] & 0xff) + BLUE * (image[at + 2] & 0xff);
            return (byte) ((sum + WHOLE / 2) / WHOLE);
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            Node weights = Node.constant(Tensor.ofFloats(
                    Shape.of(1, 1, 1, channels), Arrays.copyOf(new float[] {RED, GREEN, BLUE}, channels)));
            Node sum = batch.toFloat().times(weights.broadcast(batch.shape())).sum(3);
            return Optional.of(
                    sum.plus(WHOLE / 2.0).dividedBy(sum.filled(WHOLE)).floor());
        }
    }
}
