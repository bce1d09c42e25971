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

    @Override
    default void close() {}
}
