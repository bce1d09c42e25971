package dev.bellman.api.agent;

import dev.bellman.api.tensor.Batch;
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
     * What the loop calls where rows are streams of decisions, for an agent that {@link AlgorithmProvider#takesStreams takes them}. It
     * acts in the rows that are not {@code idle}, and leaves the others' actions and recurrent states as they are. Each row's
     * transitions are observed in order, but any number of rounds later, so the agent keeps what it needs then in its {@link #notes}.
     * Bellman zeroes a row's {@link #recurrentState} when an episode starts. One round may have several {@code observe}s.
     */
    default void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
        throw new UnsupportedOperationException("This agent does not take streams of decisions");
    }

    /**
     * The agent's own columns that {@code act} writes for {@link #observe} to read, such as log-probabilities. Where rows may be idle,
     * Bellman keeps a row of them with its decision, and puts it back whenever that transition is the row's latest in {@code observe}.
     */
    default Batch notes() {
        return Batch.of(0);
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
