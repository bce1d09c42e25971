package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks actions on their way to an environment, and masks on their way back. */
public final class StepChecks {
    private StepChecks() {}

    /** Copies a row's action into {@code steps}, clipped to its box. Refuses one that is not legal or not finite. */
    public static void send(ActionSpace<?> space, Tensor actions, @Nullable Tensor masks, int row, StepBatch steps) {
        if (space instanceof Box box) {
            int first = row * actions.rowSize();
            for (int i = 0; i < actions.rowSize(); i++) {
                float action = DivergenceException.requireFinite("an action", actions.floats()[first + i]);
                steps.actions().floats()[first + i] = Math.clamp(action, box.low(i), box.high(i));
            }
            return;
        }
        int action = actions.ints()[row];
        if (action < 0 || action >= ((Discrete) space).count() || !Choices.isLegal(masks, row, action)) {
            throw new BellmanException("The agent chose the action " + action + ", which is not legal");
        }
        steps.actions().ints()[row] = action;
    }

    /**
     * Copies a row's mask out of {@code steps}, if there are masks. An episode that has ended may allow nothing. Its row then
     * allows everything, so that no learner meets an empty one.
     */
    public static void takeMask(StepBatch steps, int row, boolean ended, @Nullable Tensor masks) {
        if (masks == null) {
            return;
        }
        byte[] given = Objects.requireNonNull(steps.masks()).bytes();
        int first = row * masks.rowSize();
        int legal = 0;
        for (int i = first; i < first + masks.rowSize(); i++) {
            legal |= given[i];
        }
        if (legal == 0 && !ended) {
            throw new BellmanException("no action is legal, though the episode has not ended");
        }
        if (legal == 0) {
            Arrays.fill(given, first, first + masks.rowSize(), (byte) 1);
        }
        System.arraycopy(given, first, masks.bytes(), first, masks.rowSize());
    }
}
