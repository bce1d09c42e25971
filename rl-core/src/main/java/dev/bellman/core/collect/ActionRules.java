package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns what an environment allows into an agent's masks, and the agent's actions into what the environment takes. */
public sealed interface ActionRules permits PlainActions, RecordActions {
    static ActionRules of(Task task) {
        return task.parts()
                .<ActionRules>map(parts -> new RecordActions(task, parts))
                .orElseGet(() -> new PlainActions(task.actions()));
    }

    /**
     * Writes a row's mask at the observation in that row, if there are masks. An episode that has ended may allow nothing. Its row then allows
     * everything, so that no learner meets an empty one.
     */
    void writeMask(StepBatch steps, Tensor observations, int row, boolean ended, @Nullable Tensor masks);

    /** As {@link PartMasks#fill}. */
    default void fillMask(StepBatch steps, Transitions step, int row, int part) {}

    /** Copies a row's action into {@code steps}, clipped to its range. Refuses one that is not legal or not finite. */
    void send(Transitions step, int row, StepBatch steps);

    /** Writes a value of the environment's action space as the agent would have chosen it. */
    void choose(Object action, StepBatch steps, Transitions step, int row);

    /** A random legal value of the environment's action space. */
    Object sample(StepBatch steps, Transitions step, int row, Rng random);

    /** Whether the action in {@code steps} is legal at the observation there. */
    boolean allows(StepBatch steps, int row);

    /** Completes a mask, given whether it allows anything. */
    static void requireAny(boolean any, boolean ended, Tensor masks, int row) {
        if (!any && !ended) {
            throw new BellmanException("no action is legal, though the episode has not ended");
        }
        if (!any) {
            Arrays.fill(masks.bytes(), row * masks.rowSize(), (row + 1) * masks.rowSize(), (byte) 1);
        }
    }
}
