package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.nn.Normalizer;
import java.util.Optional;

/** Offers {@code normalize}. */
public final class NormalizeProvider implements PreprocessorProvider<NormalizeProvider.Options> {
    /** The keys of {@code normalize}. */
    public record Options(
            @Setting(value = "10", min = 0, doc = "The most standard deviations that an element may be from its mean.")
            double limit,

            @Setting(
                    min = 1,
                    doc =
                            "Stop learning the moments after this many observations, so that a replay memory holds one scale.")
            Optional<Long> freezeAfterSteps) {}

    @Override
    public String id() {
        return "normalize";
    }

    @Override
    public String description() {
        return "Give each element mean 0 and variance 1, by running moments";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public Preprocessor<float[], float[]> create(Options settings, Space<?> input) {
        if (input instanceof Box) {
            return new Normalize(
                    input.shape(),
                    (float) settings.limit(),
                    settings.freezeAfterSteps().orElse(Long.MAX_VALUE));
        }
        throw new InvalidInputException("normalize needs observations of floats, not " + input);
    }

    private static final class Normalize implements Preprocessor<float[], float[]> {
        private final Shape shape;
        private final float limit;
        private final long freezeAfter;
        private final Normalizer normalizer;

        Normalize(Shape shape, float limit, long freezeAfter) {
            this.shape = shape;
            this.limit = limit;
            this.freezeAfter = freezeAfter;
            normalizer = new Normalizer(shape.size());
        }

        @Override
        public Box outputSpace() {
            return Box.of(-limit, limit, shape.dims());
        }

        @Override
        public Filter<float[], float[]> newFilter() {
            float[] normalized = new float[shape.size()];
            return observation -> {
                normalizer.apply(observation, limit, normalized);
                return normalized;
            };
        }

        @Override
        public void learn(float[] observation) {
            if (normalizer.count() < freezeAfter && normalizer.add(observation, 0, 1)) {
                normalizer.refresh();
            }
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            return Optional.of(normalizer.apply(batch, limit));
        }

        @Override
        public void sync(State state) {
            normalizer.sync(state);
            normalizer.refresh();
        }
    }
}
