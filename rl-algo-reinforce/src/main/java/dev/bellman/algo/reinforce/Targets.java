package dev.bellman.algo.reinforce;

import dev.bellman.nn.AdvantageEstimator;

/** The advantage and return of each step in a table, and an order in which to visit the steps. */
@SuppressWarnings("ArrayRecordComponent") // The components are buffers, compared by identity.
record Targets(float[] advantages, float[] returns, int[] order) {
    static Targets allocate(int capacity) {
        return new Targets(new float[capacity], new float[capacity], new int[capacity]);
    }

    /** Fills these buffers for {@code steps}, in their own order and in units of {@code rewardUnit}. */
    void estimate(Steps steps, AdvantageEstimator estimator, float rewardUnit) {
        for (int i = 0; i < steps.size(); i++) {
            returns[i] = steps.rewards[i] / rewardUnit;
            order[i] = i;
        }
        estimator.estimate(returns, steps.values, steps.ends, steps.endValues, steps.size(), advantages);
        for (int i = 0; i < steps.size(); i++) {
            returns[i] = advantages[i] + steps.values[i];
        }
    }
}
