package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import java.util.Arrays;

/**
 * Brings a task's rewards to a size of about 1, without changing which policy is best. A reward is {@link #adjust adjusted}
 * and then divided by the {@link #unit}.
 *
 * <ul>
 *   <li>A reward far beyond all others is limited until its like comes a second time.
 *   <li>A level that dwarfs the rewards' differences is subtracted, but only while every episode that terminated had one
 *       length, and every step has taken one unit of time. Otherwise that level is what makes a long or a short episode worth having.
 *   <li>The unit is the root mean square of the latest running discounted sums. Sums of 0 do not count, so a rare reward is
 *       not magnified by its rarity.
 * </ul>
 */
public final class RewardScale implements Stateful {
    /** The level moves when the rewards' mean lies this many deviations from it. */
    private static final double LEVEL_DEVIATIONS = 8;

    /** How far from the level a reward may lie, as a share of it. Below a half, a sum's size tells how many rewards it has. */
    private static final double NEAR_LEVEL = 0.4;

    /** In units. */
    private static final double HEAVY_TAIL = 8;

    private final double discount;
    private final Horizon horizon;
    private final double tolerance;
    private final double[] sums;
    private final long[] lengths;
    private final RecurringRange range = new RecurringRange();
    private final RecentMoments rewards = new RecentMoments();
    private final RecentMoments sizes = new RecentMoments();
    private long longestUnfinished;
    private long shortestFinished = Long.MAX_VALUE;
    private double level;
    private boolean timed;

    /** With a discount of 0 it measures single rewards, and with the task's own it measures values. */
    public RewardScale(int copies, double discount) {
        this(copies, discount, new Horizon(1, discount));
    }

    /** Measures single rewards, for a learner that replays their sums over this horizon. */
    public RewardScale(int copies, Horizon horizon) {
        this(copies, 0, horizon);
    }

    private RewardScale(int copies, double discount, Horizon horizon) {
        this.discount = discount;
        this.horizon = horizon;
        tolerance = NEAR_LEVEL * StrictMath.pow(horizon.discount(), horizon.steps() - 1) / horizon.steps();
        sums = new double[copies];
        lengths = new long[copies];
    }

    /** Counts one step of every copy that is not idle. */
    public void add(Transitions transitions) {
        for (int copy = 0; copy < transitions.size(); copy++) {
            if (!transitions.isIdle(copy)) {
                range.add(transitions.rewards()[copy]);
                timed |= transitions.elapsed()[copy] != 1;
            }
        }
        if (rewards.min() < range.low() || rewards.max() > range.high()) {
            // One of the first rewards has turned out to be a glitch.
            rewards.clear();
            restart(0);
        }
        for (int copy = 0; copy < transitions.size(); copy++) {
            if (!transitions.isIdle(copy)) {
                rewards.add(Math.clamp(transitions.rewards()[copy], range.low(), range.high()));
                countLength(transitions, copy);
            }
        }
        moveLevel();
        for (int copy = 0; copy < transitions.size(); copy++) {
            if (transitions.isIdle(copy)) {
                continue;
            }
            double kept = discount == 0 ? 0 : transitions.discount(copy, discount);
            double sum = kept * sums[copy] + adjust(transitions.rewards()[copy]);
            if (sum != 0) {
                sizes.add(sum);
            } else {
                sizes.skip();
            }
            sums[copy] = transitions.ended(copy) ? 0 : sum;
        }
    }

    /** Forgets no reward within so many steps, as a learner needs that still replays them. */
    public void remember(long steps) {
        rewards.widen(steps);
        sizes.widen(steps);
    }

    /** What to divide adjusted rewards by: 1 until there has been one. */
    public float unit() {
        return sizes.isEmpty() ? 1 : Math.clamp((float) sizes.rootMeanSquare(), Float.MIN_NORMAL, Float.MAX_VALUE);
    }

    /** Whether the unit rests on a few rewards that are far larger than the rest. */
    public boolean isHeavyTailed() {
        return Math.max(sizes.max(), -sizes.min()) > HEAVY_TAIL * unit();
    }

    /** A reward, limited and less the level. */
    public double adjust(double reward) {
        return Math.clamp(reward, range.low(), range.high()) - level;
    }

    /**
     * Likewise for the returns of a batch, each of which sums the rewards of up to the horizon's steps. Returns how many times
     * as large as usual they are, for {@link Optimizer#step(long, double)}.
     */
    public double adjust(ReplayBatch batch) {
        float[] returns = batch.returns().floats();
        double squares = 0;
        for (int row = 0; row < returns.length; row++) {
            double weight = weight(returns[row]);
            double least = level == 0 ? 1 : weight;
            double low = Math.min(least * range.low(), weight * range.low());
            double high = Math.max(least * range.high(), weight * range.high());
            returns[row] = (float) (Math.clamp(returns[row], low, high) - weight * level);
            squares += (double) returns[row] * returns[row];
        }
        return Math.sqrt(squares / returns.length) / horizon.steps() / unit();
    }

    @Override
    public void sync(State state) {
        state.sync("sums", sums);
        if (state.format() == 1) {
            migrate(state);
            return;
        }
        state.sync("lengths", lengths);
        state.sync("range", range);
        state.sync("rewards", rewards);
        state.sync("sizes", sizes);
        longestUnfinished = state.sync("longest_unfinished", longestUnfinished);
        shortestFinished = state.sync("shortest_finished", shortestFinished);
        level = state.sync("level", level);
        timed = (state.restoring() ? state.has("timed") : timed) && state.sync("timed", timed);
    }

    /** Format 1 held one sum of squares. Its values were learned with no level, so none is ever subtracted. */
    private void migrate(State state) {
        long count = state.sync("count", 0L);
        sizes.add(count, 0, state.sync("squares", 0.0), 0, 0);
        shortestFinished = 0;
    }

    /** The sum of the discounts in a return: of the whole horizon, or with a level, of as many steps as the return's size tells. */
    private double weight(double sum) {
        if (timed) {
            return horizon.steps();
        }
        double weight = 1;
        double next = horizon.discount();
        for (int step = 1; step < horizon.steps() && (level == 0 || sum / level > weight + next / 2); step++) {
            weight += next;
            next *= horizon.discount();
        }
        return weight;
    }

    private void countLength(Transitions transitions, int copy) {
        long length = ++lengths[copy];
        if (transitions.terminated()[copy]) {
            shortestFinished = Math.min(shortestFinished, length);
        } else {
            longestUnfinished = Math.max(longestUnfinished, length);
        }
        lengths[copy] = transitions.ended(copy) ? 0 : length;
    }

    private void moveLevel() {
        double kept = level != 0 && mayBeLevel(level) ? level : 0;
        double gap = rewards.mean() - kept;
        double variance = rewards.variance();
        boolean far = variance > 0 && gap * gap > LEVEL_DEVIATIONS * LEVEL_DEVIATIONS * variance;
        double next = far && mayBeLevel(rewards.mean()) ? rewards.mean() : kept;
        if (next != level) {
            restart(next);
        }
    }

    private boolean mayBeLevel(double candidate) {
        return !timed
                && longestUnfinished < shortestFinished
                && Math.max(rewards.max() - candidate, candidate - rewards.min()) < tolerance * Math.abs(candidate);
    }

    private void restart(double newLevel) {
        level = newLevel;
        sizes.clear();
        Arrays.fill(sums, 0);
    }
}
