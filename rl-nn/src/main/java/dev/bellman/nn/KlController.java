package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;

/**
 * Holds the size of a policy's steps by the KL divergence that each round of updates causes. It moves a factor on the learning
 * rate, and says when a round has gone far enough.
 */
public final class KlController implements Stateful {
    /** In targets. */
    private static final double ENOUGH = 2;

    private static final double MOST_CHANGE = 1.5;
    private static final double LEAST_FACTOR = 0.05;
    private static final double MOST_FACTOR = 2;

    private double factor = 1;

    /** Whether a round that has moved the policy by {@code kl} should make no further pass. */
    public static boolean isEnough(double kl, double target) {
        return kl > ENOUGH * target;
    }

    /** What the learning rate is multiplied by. */
    public double factor() {
        return factor;
    }

    /** Makes the next round's steps the smallest, from which they grow as the divergence allows. */
    public void startSmall() {
        factor = LEAST_FACTOR;
    }

    /** Counts a round. The divergence grows as the square of the rate, and half of the gap is closed, since it is measured with noise. */
    public void adapt(double kl, double target) {
        double change = StrictMath.pow(target / Math.max(kl, Double.MIN_NORMAL), 0.25);
        factor = Math.clamp(factor * Math.clamp(change, 1 / MOST_CHANGE, MOST_CHANGE), LEAST_FACTOR, MOST_FACTOR);
    }

    @Override
    public void sync(State state) {
        factor = state.sync("factor", factor);
    }
}
