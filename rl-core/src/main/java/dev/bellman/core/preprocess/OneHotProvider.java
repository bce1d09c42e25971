package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.Optional;

/** Offers {@code one-hot}. */
public final class OneHotProvider implements PreprocessorProvider<NoSettings> {
    @Override
    public String id() {
        return "one-hot";
    }

    @Override
    public String description() {
        return "Turn a discrete observation into a vector with a single 1";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Preprocessor<Integer, float[]> create(NoSettings settings, Space<?> input) {
        if (input instanceof Discrete(int count)) {
            return new OneHot(count);
        }
        throw new InvalidInputException("one-hot needs discrete observations, not " + input);
    }

    private record OneHot(int count) implements Preprocessor<Integer, float[]> {
        @Override
        public Box outputSpace() {
            return Box.of(0, 1, count);
        }

        @Override
        public Filter<Integer, float[]> newFilter() {
            float[] vector = new float[count];
            return index -> {
                Arrays.fill(vector, 0);
                vector[index] = 1;
                return vector;
            };
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            return Optional.of(batch.oneHot(count));
        }
    }
}
