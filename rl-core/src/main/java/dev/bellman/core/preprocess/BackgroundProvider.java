package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.Optional;

/** Offers {@code background}. */
public final class BackgroundProvider implements PreprocessorProvider<BackgroundProvider.Options> {
    /** The keys of {@code background}. */
    public record Options(
            @Setting(
                    value = "8000",
                    min = 1,
                    doc = "The observations from which the background is learned; then it stays.")
            int freezeAfterSteps) {}

    @Override
    public String id() {
        return "background";
    }

    @Override
    public String description() {
        return "Subtract each pixel's usual value, so that the background is 128";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public Preprocessor<byte[], byte[]> create(Options settings, Space<?> input) {
        if (input instanceof Bytes image) {
            return new Background(image, settings.freezeAfterSteps());
        }
        throw new InvalidInputException("background needs an image of bytes, not " + input);
    }

    /**
     * A pixel's usual value is found by Boyer and Moore's majority vote. Unlike a mean, it is a value that occurs, so a still background
     * becomes one flat colour, whose windows a backend computes once.
     */
    private static final class Background implements Preprocessor<byte[], byte[]> {
        private static final int CENTRE = 128;
        private static final int WHITE = 255;

        private final Bytes space;
        private final int freezeAfter;
        private final byte[] usual;
        private final int[] votes;
        private int seen;

        Background(Bytes space, int freezeAfter) {
            this.space = space;
            this.freezeAfter = freezeAfter;
            usual = new byte[space.shape().size()];
            votes = new int[usual.length];
        }

        @Override
        public Bytes outputSpace() {
            return space;
        }

        @Override
        public Filter<byte[], byte[]> newFilter() {
            byte[] result = new byte[usual.length];
            return image -> {
                for (int i = 0; i < result.length; i++) {
                    result[i] = (byte) Math.min(WHITE, Math.max(0, CENTRE + (image[i] & WHITE) - (usual[i] & WHITE)));
                }
                return result;
            };
        }

        @Override
        public void learn(byte[] image) {
            if (seen >= freezeAfter) {
                return;
            }
            seen++;
            for (int i = 0; i < usual.length; i++) {
                if (votes[i] == 0) {
                    usual[i] = image[i];
                }
                votes[i] += usual[i] == image[i] ? 1 : -1;
            }
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            float[] shift = new float[usual.length];
            for (int i = 0; i < shift.length; i++) {
                shift[i] = CENTRE - (usual[i] & WHITE);
            }
            Node shifts = Node.constant(Tensor.ofFloats(space.shape().prepend(1), shift));
            return Optional.of(
                    batch.toFloat().plus(shifts.broadcast(batch.shape())).clip(0, WHITE));
        }

        @Override
        public void sync(State state) {
            state.sync("usual", usual);
            state.sync("votes", votes);
            seen = state.sync("seen", seen);
        }
    }
}
