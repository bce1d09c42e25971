package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;

/**
 * The size of a task's rewards, so that learning can work in units of about 1: the root mean square of each episode's
 * running discounted sum. Sums of 0 do not count, so a rare reward is not magnified by its rarity. Nothing is subtracted,
 * since that would change which policy is best.
 */
public final class RewardScale implements Stateful {
    private final double discount;
    private final double[] sums;
    private double squares;
    private long count;

    /** With a discount of 0 it measures single rewards, and with the task's own it measures values. */
    public RewardScale(int copies, double discount) {
        this.discount = discount;
        sums = new double[copies];
    }

    /** Counts one step of every copy. */
    public void add(Transitions transitions) {
        for (int copy = 0; copy < sums.length; copy++) {
            double sum = discount * sums[copy] + transitions.rewards()[copy];
            if (sum != 0) {
                squares += sum * sum;
                count++;
            }
            sums[copy] = transitions.ended(copy) ? 0 : sum;
        }
    }

    /** What to divide rewards by: 1 until there has been one. */
    public float unit() {
        return count == 0 ? 1 : Math.clamp((float) Math.sqrt(squares / count), Float.MIN_NORMAL, Float.MAX_VALUE);
    }

    @Override
    public void sync(State state) {
        state.sync("sums", sums);
        squares = state.sync("squares", squares);
        count = state.sync("count", count);
    }
}
