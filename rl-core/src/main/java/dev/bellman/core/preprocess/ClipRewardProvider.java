package dev.bellman.core.preprocess;

import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Space;
import java.util.Optional;

/** Offers {@code clip-reward}. */
public final class ClipRewardProvider implements PreprocessorProvider<ClipRewardProvider.Options> {
    /** The keys of {@code clip-reward}. */
    public record Options(
            @Setting(value = "1", min = 0, doc = "The largest size of a reward, either side of 0.")
            double limit) {}

    @Override
    public String id() {
        return "clip-reward";
    }

    @Override
    public String description() {
        return "Clip the rewards that learning sees; reports keep the true ones";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public Preprocessor<?, ?> create(Options settings, Space<?> input) {
        return new ClipReward<>(input, settings.limit());
    }

    private record ClipReward<T>(Space<T> outputSpace, double limit) implements Preprocessor<T, T> {
        @Override
        public Filter<T, T> newFilter() {
            return observation -> observation;
        }

        @Override
        public boolean keepsObservations() {
            return true;
        }

        @Override
        public double reward(double reward) {
            return Math.clamp(reward, -limit, limit);
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            return Optional.of(batch);
        }
    }
}
