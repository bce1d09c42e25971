package dev.bellman.api.agent;

import dev.bellman.api.Stateful;
import java.util.Map;

/**
 * The mutable side of an algorithm. One thread at a time calls it. Its state, with the backend's variables and the memory,
 * is all that an exact resume needs. It throws {@link dev.bellman.api.DivergenceException} when a loss is not finite.
 */
public sealed interface Learner extends Stateful permits Agent, Planner {
    /** The number of optimizer steps, table updates or sweeps so far. */
    long updates();

    /** The latest figures worth plotting, by TensorBoard tag, such as {@code train/loss}. Asking changes no result. */
    default Map<String, Double> metrics() {
        return Map.of();
    }

    /** Figures to add to the run's summary, by key. */
    default Map<String, Double> summary() {
        return Map.of();
    }

    /**
     * Training is over and its last checkpoint written. A learner that is still waiting for its first round may learn from what
     * it has; a resume goes on from before this call.
     */
    default void finish() {}

    /** Writes the policy's variables to the backend, if the learner keeps them elsewhere. Called before they are read. */
    default void publish() {}

    /**
     * The run has put an earlier policy's values into the policy's variables, before the first step. A learner that keeps them
     * elsewhere too, as in a target network, takes them over. It is not called again on a resume.
     */
    default void adoptPolicy() {}
}
