package dev.bellman.api.agent;

/**
 * A learner that works from a log and takes no steps in the environment. Each {@link #sweep} is one update, which counts as a step
 * of the run. Once a sweep returns true the run ends, unless it was given a number of steps.
 */
public interface OfflineLearner extends Planner {
    /**
     * Hands over the log, before the first sweep and before a checkpoint is restored. A resumed run gives the same one.
     *
     * @param heldOut episodes to measure on and not to learn from; empty if the log has too few
     */
    void open(Dataset training, Dataset heldOut);
}
