package dev.bellman.core.policy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/** Turns a row of chosen actions into what an environment takes, and refuses what it cannot take. */
public final class ActionReader {
    private final ActionSpace<?> space;
    private final float[] continuous;

    public ActionReader(ActionSpace<?> space) {
        this.space = space;
        this.continuous = new float[space.shape().size()];
    }

    /** A legal {@code Integer}, or floats clipped to their box in an array that the next call overwrites. */
    public Object read(Tensor actions, @Nullable Tensor masks, int row) {
        if (space instanceof Box box) {
            for (int i = 0; i < continuous.length; i++) {
                continuous[i] =
                        DivergenceException.requireFinite("an action", actions.floats()[row * continuous.length + i]);
            }
            box.clip(continuous);
            return continuous;
        }
        int action = actions.ints()[row];
        if (action < 0 || action >= ((Discrete) space).count() || !Choices.isLegal(masks, row, action)) {
            throw new BellmanException("The agent chose the action " + action + ", which is not legal");
        }
        return action;
    }
}
