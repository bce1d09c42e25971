package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;

/**
 * The deviation of the latest advantages, over many rounds of learning. If each batch were measured against itself, one that
 * holds a rare disaster would weigh no more than any other, and the policy would learn to risk it.
 */
public final class AdvantageScale implements Stateful {
    private final RecentMoments moments = new RecentMoments();

    /** Counts the first {@code count} advantages of a round. */
    public void add(float[] advantages, int count) {
        double mean = count > 1 ? PolicyLearning.mean(advantages, count) : 0;
        for (int i = 0; i < count; i++) {
            moments.add(advantages[i] - mean);
        }
    }

    /** Gives a batch's first {@code count} advantages mean 0, and divides them by the deviation. A single one keeps its sign. */
    public void normalize(float[] advantages, int count) {
        double mean = count > 1 ? PolicyLearning.mean(advantages, count) : 0;
        for (int i = 0; i < count; i++) {
            advantages[i] = (float) ((advantages[i] - mean) / deviation());
        }
    }

    /** How many times as widely a batch's first {@code count} advantages spread as usual. */
    public double spread(float[] advantages, int count) {
        return Math.sqrt(PolicyLearning.squares(advantages, count) / count) / deviation();
    }

    @Override
    public void sync(State state) {
        if (state.format() > 1) {
            moments.sync(state);
        }
    }

    private double deviation() {
        return moments.rootMeanSquare() + 1e-8;
    }
}
