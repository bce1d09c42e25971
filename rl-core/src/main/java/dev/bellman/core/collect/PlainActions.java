package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules of a discrete action or a box. */
record PlainActions(ActionSpace<?> space) implements ActionRules {
    @Override
    public void writeMask(StepBatch steps, Tensor observations, int row, boolean ended, @Nullable Tensor masks) {
        if (masks == null) {
            return;
        }
        Tensor given = Objects.requireNonNull(steps.masks());
        int legal = 0;
        for (int i = row * masks.rowSize(); i < (row + 1) * masks.rowSize(); i++) {
            legal |= given.bytes()[i];
        }
        ActionRules.requireAny(legal != 0, ended, given, row);
        masks.setRow(row, given, row);
    }

    @Override
    public void send(Transitions step, int row, StepBatch steps) {
        if (space instanceof Box box) {
            clip(box, step.actions(), row, steps.actions());
        } else {
            steps.actions().ints()[row] = legal(((Discrete) space).count(), step, row);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // A value of another type is refused by the space.
    public void choose(Object action, StepBatch steps, Transitions step, int row) {
        ((Space<Object>) space).write(action, step.actions(), row);
    }

    @Override
    public Object sample(StepBatch steps, Transitions step, int row, Rng random) {
        return space instanceof Discrete(int count)
                ? Choices.uniform(count, step.masks(), row, random)
                : space.sample(random);
    }

    @Override
    public boolean allows(StepBatch steps, int row) {
        return steps.masks() == null
                || Choices.isLegal(steps.masks(), row, steps.actions().ints()[row]);
    }

    static void clip(Box box, Tensor actions, int row, Tensor clipped) {
        int first = row * actions.rowSize();
        for (int i = 0; i < actions.rowSize(); i++) {
            clipped.floats()[first + i] = Math.clamp(
                    DivergenceException.requireFinite("an action", actions.floats()[first + i]),
                    box.low(i),
                    box.high(i));
        }
    }

    static int legal(int count, Transitions step, int row) {
        int action = step.actions().ints()[row];
        if (action < 0 || action >= count || !Choices.isLegal(step.masks(), row, action)) {
            throw new BellmanException("The agent chose the action " + action + ", which is not legal");
        }
        return action;
    }
}
