package dev.bellman.core.loop;

import dev.bellman.api.Stateful;

/** What the trainer repeats: a round of an agent's steps, a planner's sweep, or an update from a log. */
sealed interface LearningLoop extends Stateful, AutoCloseable permits AgentLoop, PlannerLoop, OfflineLoop {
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
