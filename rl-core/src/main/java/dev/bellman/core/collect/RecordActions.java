package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules of a record action, which an agent chooses part by part or in its {@link ActionParts#flat flat} form. */
final class RecordActions implements ActionRules {
    private final Space<Object> observations;
    private final ActionSpace<?> agentSpace;
    private final ActionParts actions;
    private final List<ActionParts.Part> parts;

    /** The first part that has a mask. It depends on no other, so it is found with the observation, on the environment's thread. */
    private final int firstMasked;

    @SuppressWarnings("unchecked") // It is given only observations.
    RecordActions(Task task, ActionParts actions) {
        this.observations = (Space<Object>) task.observations();
        this.agentSpace = task.actions();
        this.actions = actions;
        parts = actions.parts();
        firstMasked = (int) parts.stream().takeWhile(ActionParts.Part::isReal).count();
    }

    @Override
    public void writeMask(StepBatch steps, Tensor seen, int row, boolean ended, @Nullable Tensor masks) {
        if (masks == null) {
            return;
        }
        // After a termination nothing follows, and the environment may be in no state to be asked.
        boolean any = !(ended && steps.terminated()[row])
                && (agentSpace instanceof Discrete
                        ? actions.writeFlatMask(seen, row, steps.constraints(row), masks)
                        : actions.writeMask(firstMasked, seen, steps.actions(), row, steps.constraints(row), masks));
        if (!any && !ended) {
            for (ActionParts.Part part : parts) {
                if (part.list() != null
                        && seen.floats()[row * seen.rowSize() + part.list().countOffset()] == 0) {
                    throw new BellmanException(part.name() + " must pick from "
                            + part.list().path() + ", which is empty, though the episode has not ended");
                }
            }
        }
        ActionRules.requireAny(any, ended, masks, row);
    }

    @Override
    public void fillMask(StepBatch steps, Transitions step, int row, int part) {
        if (part > firstMasked
                && !actions.writeMask(
                        part,
                        step.observations(),
                        step.actions(),
                        row,
                        steps.constraints(row),
                        Objects.requireNonNull(step.masks()))) {
            throw new BellmanException("no value of " + parts.get(part).name()
                    + " is legal, though one was a moment ago: isLegal must change nothing");
        }
    }

    @Override
    public void send(Transitions step, int row, StepBatch steps) {
        switch (agentSpace) {
            case Box box -> PlainActions.clip(box, step.actions(), row, steps.actions());
            case Discrete(int count) ->
                actions.writeIndexed(PlainActions.legal(count, step, row), steps.actions(), row);
            case RecordSpace<?> _ -> {
                for (ActionParts.Part part : parts) {
                    int at = row * parts.size() + part.column();
                    float value = DivergenceException.requireFinite(
                            "an action", step.actions().floats()[at]);
                    if (!part.isReal()
                            && !(inRange(part, value)
                                    && Choices.isLegal(
                                            step.masks(), row, part.maskOffset() + (int) (value - part.low())))) {
                        throw new BellmanException(
                                "The agent chose " + (long) value + " for " + part.name() + ", which is not legal");
                    }
                    steps.actions().floats()[at] = Math.clamp(value, part.low(), part.high());
                }
            }
        }
    }

    @Override
    @SuppressWarnings("unchecked") // A value of another type is refused by the space.
    public void choose(Object action, StepBatch steps, Transitions step, int row) {
        ((Space<Object>) actions.space()).write(action, steps.actions(), row);
        if (!allows(step.observations(), steps, row)) {
            throw new BellmanException("the action " + action + " is not legal");
        }
        if (agentSpace instanceof Discrete) {
            step.actions().ints()[row] = actions.index(steps.actions(), row);
            return;
        }
        step.actions().setRow(row, steps.actions(), row);
        Tensor masks = step.masks();
        if (masks != null) {
            // The action is known to be legal, so its later parts need no search.
            int later = parts.get(firstMasked).count();
            Arrays.fill(masks.bytes(), row * masks.rowSize() + later, (row + 1) * masks.rowSize(), (byte) 1);
        }
    }

    @Override
    public Object sample(StepBatch steps, Transitions step, int row, Rng random) {
        return actions.sample(step.observations(), row, steps.constraints(row), random)
                .orElseThrow();
    }

    @Override
    public boolean allows(StepBatch steps, int row) {
        if (parts.stream().anyMatch(part -> part.list() != null)) {
            observations.write(steps.observation(row), steps.observations(), row);
        }
        return allows(steps.observations(), steps, row);
    }

    @SuppressWarnings("unchecked") // They are asked only about values of the action space.
    private boolean allows(Tensor seen, StepBatch steps, int row) {
        for (ActionParts.Part part : parts) {
            float value = steps.actions().floats()[row * parts.size() + part.column()];
            if ((!part.isReal() && !inRange(part, value))
                    || (part.list() != null
                            && value
                                    >= seen.floats()[
                                            row * seen.rowSize() + part.list().countOffset()])) {
                return false;
            }
        }
        Constrained<Object> constraints = (Constrained<Object>) steps.constraints(row);
        return constraints == null || constraints.isLegal(steps.action(row));
    }

    private static boolean inRange(ActionParts.Part part, float value) {
        return value >= part.low() && value <= part.high() && value == (int) value;
    }
}
