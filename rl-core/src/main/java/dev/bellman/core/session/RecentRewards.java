package dev.bellman.core.session;

import java.util.Arrays;
import java.util.OptionalDouble;

/** The rewards of a session's latest steps. */
final class RecentRewards {
    private static final int WINDOW = 1000;

    private final double[] rewards = new double[WINDOW];
    private long count;

    void add(double reward) {
        rewards[(int) (count++ % WINDOW)] = reward;
    }

    OptionalDouble mean() {
        return Arrays.stream(rewards).limit(count).average();
    }
}
