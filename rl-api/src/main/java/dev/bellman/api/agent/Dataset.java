package dev.bellman.api.agent;

import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Logged decisions, after preprocessing. They need not fit the heap, so a learner reads a batch at a time. */
public interface Dataset {
    /** The number of decisions. */
    long size();

    /** Whether the log has rewards. If not, they read as 0. */
    boolean hasRewards();

    /**
     * Fills those columns of {@link #allocate} that {@code batch} has.
     *
     * @param rows a decision for each of the batch's rows, from 0 up to the size
     * @param discount the factor on a value that lies one unit of time ahead
     */
    void read(long[] rows, double discount, Batch batch);

    /** Likewise with decisions drawn with replacement. Needs a size above 0. */
    default void sample(RandomGenerator random, double discount, Batch batch) {
        long[] rows = new long[batch.rows()];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = random.nextLong(size());
        }
        read(rows, discount, batch);
    }

    /**
     * Likewise with the next of {@code count} decisions that are spread evenly over the log, from number {@code from} on. Returns how many
     * rows they fill; the rest repeat the last.
     */
    default int spread(int from, int count, double discount, Batch batch) {
        long[] rows = new long[batch.rows()];
        Arrays.setAll(rows, i -> Math.min(from + i, count - 1) * size() / count);
        read(rows, discount, batch);
        return Math.min(rows.length, count - from);
    }

    /**
     * Buffers for every column, by the names in {@link Columns}: observations, masks, actions, rewards, discounts (0 after a
     * termination), next observations, next masks and weights. Where the log does not say what followed a decision, its own observation
     * stands in as the next, and its weight, which is for losses that rest on that, is far below 1.
     */
    static Batch allocate(Task task, int rows) {
        return Batch.of(rows)
                .with(Columns.OBSERVATIONS, task.observations().batch(rows))
                .with(Columns.MASKS, task.masks(rows))
                .with(Columns.ACTIONS, task.actions().batch(rows))
                .with(Columns.NEXT_OBSERVATIONS, task.observations().batch(rows))
                .with(Columns.NEXT_MASKS, task.masks(rows))
                .withFloats(Columns.REWARDS, Columns.DISCOUNTS, Columns.WEIGHTS);
    }
}
