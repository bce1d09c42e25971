package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the actions that an exported file chose with the policy's own. */
final class ActionCheck {
    private static final int MOST_ROWS = 500;
    private static final int MOST_ELEMENTS = 1 << 23;
    /** Two runtimes round differently, so scores this close count as a tie. */
    private static final double TOLERANCE = 1e-4;
    /** Some environments write "no bound" as the largest float. */
    private static final float WILD = 1e6f;

    private final Task task;

    ActionCheck(Task task) {
        this.task = task;
    }

    /** How many observations of this shape are worth comparing. */
    static int rows(Shape observation) {
        return Math.clamp(MOST_ELEMENTS / observation.size(), 2, MOST_ROWS);
    }

    /** A random observation of a plausible size. */
    static Object sample(Space<Object> space, Rng random) {
        Object observation = space.sample(random);
        if (observation instanceof float[] values) {
            IntStream.range(0, values.length)
                    .filter(i -> Math.abs(values[i]) > WILD)
                    .forEach(i -> values[i] = (float) random.nextGaussian());
        }
        return observation;
    }

    /** Makes the step's masks allow whatever keeps each pick within its list, if the actions are records. */
    void keepPicksInside(Transitions step) {
        Tensor masks = step.masks();
        for (int row = 0; masks != null && task.parts().isPresent() && row < step.size(); row++) {
            keepPicksInside(task.parts().get(), step, masks, row);
        }
    }

    /** Lets the policy act on the step, and throws unless it agrees with {@code outputs}: the file's actions, or each of their parts. */
    void requireSame(CompiledPolicy policy, Transitions step, List<Tensor> outputs) {
        List<Tensor> byPart = byPart(outputs, step.size());
        // The policy follows the file's choices, so that a tie in one part does not count against the next.
        policy.act(
                step.observations(),
                step.masks(),
                step.actions(),
                PartMasks.NONE,
                _ -> true,
                (distribution, row, part, masks, actions) -> {
                    distribution.mode(row, masks, actions);
                    if (!agrees(distribution, byPart.get(part), actions, masks, row, part)) {
                        throw mismatch("choose the same actions");
                    }
                    actions.setRow(row, byPart.get(part), row);
                });
    }

    static BellmanException mismatch(String what) {
        return new BellmanException(
                "The exported policy does not " + what + " as the run's, so no file was written."
                        + " A network or preprocessor of your own must treat each row of a batch alone, and as its filter does.");
    }

    /** The file's actions as the agent would hold them, a tensor for each of its distributions. */
    private List<Tensor> byPart(List<Tensor> outputs, int rows) {
        if (task.parts().isEmpty()) {
            return outputs;
        }
        ActionParts actions = task.parts().get();
        Tensor whole = actions.space().batch(rows);
        List<Tensor> parts = new ArrayList<>();
        for (ActionParts.Part part : actions.parts()) {
            Tensor output = outputs.get(parts.size());
            IntStream.range(0, rows)
                    .forEach(row -> whole.floats()[row * whole.rowSize() + part.column()] = (float) output.get(row));
            parts.add(part.isReal() ? output : indexes(rows, row -> (int) (output.get(row) - part.low())));
        }
        return switch (task.actions()) {
            case RecordSpace<?> _ -> parts;
            case Box _ -> List.of(whole);
            case Discrete _ -> List.of(indexes(rows, row -> actions.index(whole, row)));
        };
    }

    private static Tensor indexes(int rows, IntUnaryOperator index) {
        return Tensor.ofInts(Shape.of(rows), IntStream.range(0, rows).map(index).toArray());
    }

    private void keepPicksInside(ActionParts actions, Transitions step, Tensor masks, int row) {
        if (task.actions() instanceof Discrete) {
            actions.writeFlatMask(step.observations(), row, null, masks);
            return;
        }
        IntStream.range(0, actions.parts().size())
                .filter(part -> !actions.parts().get(part).isReal())
                .forEach(part -> actions.writeMask(part, step.observations(), step.actions(), row, null, masks));
    }

    private boolean agrees(
            Distribution distribution, Tensor actual, Tensor expected, @Nullable Tensor masks, int row, int part) {
        if (distribution instanceof Categorical categorical) {
            Tensor scores = categorical.scores();
            int action = actual.ints()[row];
            return action < scores.rowSize()
                    && Choices.isLegal(masks, row, action)
                    && close(
                            scores.get(row * scores.rowSize() + action),
                            scores.get(row * scores.rowSize() + expected.ints()[row]));
        }
        Box box = task.actions() instanceof Box whole
                ? whole
                : box(task.parts().orElseThrow().parts().get(part));
        float[] wanted = box.read(expected, row);
        box.clip(wanted);
        return IntStream.range(0, wanted.length).allMatch(i -> close(actual.get(row * wanted.length + i), wanted[i]));
    }

    private static Box box(ActionParts.Part part) {
        return Box.of(part.low(), part.high(), 1);
    }

    static boolean close(double actual, double expected) {
        return Math.abs(actual - expected) <= TOLERANCE * Math.max(1, Math.abs(expected));
    }
}
