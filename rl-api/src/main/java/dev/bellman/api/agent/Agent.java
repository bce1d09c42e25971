package dev.bellman.api.agent;

import dev.bellman.api.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * A learner that learns from experience. Each step of all copies is {@link #act}, {@link #learn}, then {@link #observe}.
 * A checkpoint may come after any {@code observe}.
 */
public non-sealed interface Agent extends Learner {
    /** Writes an action for each copy into {@code actions}, exploring as it sees fit, and never an illegal one. */
    void act(Tensor observations, @Nullable Tensor masks, Tensor actions);

    /** What the loop calls. An agent that {@link AlgorithmProvider#takesRecordActions takes record actions} overrides it. */
    default void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks) {
        act(observations, masks, actions);
    }

    /**
     * Does work that needs nothing from the step under way, such as updates from replay. The environments may be stepping
     * meanwhile on other threads; the lag is always this one step, so results do not depend on timing.
     */
    default void learn() {}

    /** Receives what the actions led to. */
    void observe(Transitions transitions);

    /**
     * Receives a recorded step, as a batch of one row, that the run is putting into the replay memory before training. It is
     * no step of the agent's own, but belongs in its statistics.
     */
    default void observeRecorded(Transitions transitions) {}

    /**
     * If the policy is {@link PolicyHead.Recurrent recurrent}, the agent's own buffer of what each copy's next {@link #act} starts from,
     * {@code [copies, width]}. Its first columns are the policy's state. Bellman zeroes the row of an episode that it has to abandon.
     */
    default @Nullable Tensor recurrentState() {
        return null;
    }
}
