package dev.bellman.core.loop;

import dev.bellman.api.Stateful;

/** Moves a learner on, a little at a time. */
sealed interface Drive extends Stateful, AutoCloseable permits Interaction, Planning {
    /** Does one step of every copy, or one sweep. */
    void advance();

    /** The agent steps taken so far. */
    long steps();

    /** The steps at which training ends. */
    long lastStep();

    boolean isDone();

    /** Whether a copy could be lent now, and brought back cheaply. */
    default boolean canLend() {
        return false;
    }

    /** Leaves up to {@code most} copies idle in the pool while {@code evaluation} runs. */
    default void lend(int most, Runnable evaluation) {
        evaluation.run();
    }

    /** Gives the copies back for good. */
    @Override
    default void close() {}
}
