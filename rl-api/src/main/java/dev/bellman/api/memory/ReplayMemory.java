package dev.bellman.api.memory;

import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import java.util.random.RandomGenerator;

/**
 * Keeps recent transitions and draws batches of n-step ones. A drawn transition never crosses the end of an episode nor
 * mixes environment copies; near an episode's end it is shorter than n steps. Each step is {@link Transitions#discount discounted} by its
 * elapsed time. One thread at a time calls a memory.
 */
public interface ReplayMemory extends Stateful, AutoCloseable {
    /** Copies row {@code copy} of {@code batch}. It continues that copy's episode, unless the row before ended it. */
    void add(Transitions batch, int copy);

    /** Copies every row. */
    default void add(Transitions batch) {
        for (int copy = 0; copy < batch.size(); copy++) {
            add(batch, copy);
        }
    }

    /** Copies every row that is not idle. */
    default void addRound(Transitions batch) {
        if (batch.idle() == null) {
            add(batch);
            return;
        }
        for (int copy = 0; copy < batch.size(); copy++) {
            if (!batch.isIdle(copy)) {
                add(batch, copy);
            }
        }
    }

    /** The number of transitions that can be drawn now. The newest wait until their n steps are known. */
    long size();

    /** Fills {@code batch}, drawing with replacement and with no other randomness than {@code random}. Needs a size above 0. */
    void sample(RandomGenerator random, ReplayBatch batch);

    /** Whether {@link #prioritize} has any effect. If not, a learner need not wait for its errors. */
    default boolean isPrioritized() {
        return false;
    }

    /** Reports the TD error of each row of the batch that was just drawn. Errors that are not finite are refused. */
    default void prioritize(ReplayBatch batch, float[] errors) {}

    @Override
    default void close() {}
}
