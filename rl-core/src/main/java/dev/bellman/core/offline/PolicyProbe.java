package dev.bellman.core.offline;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.DistributionGraph;
import dev.bellman.nn.Inputs;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** States the action that a model's policy takes at logged observations, and compares it with the logged one. */
record PolicyProbe(Model model, Task task) {
    /** Real numbers agree within this share of half their range, or within this distance if they have none. */
    private static final double TOLERANCE = 0.1;

    /** An input for one of the batch's columns, or null if it has none. */
    static @Nullable Node column(Batch batch, String name, Inputs inputs) {
        Tensor column = batch.find(name);
        return column == null ? null : inputs.of(name, column);
    }

    /** The policy's most likely legal action. {@code logged} gives only its shape. */
    Node action(Node observations, @Nullable Node masks, Node logged) {
        return mode(model.algorithm().policy(observations), masks, logged);
    }

    Node mode(PolicyHead head, @Nullable Node masks, Node logged) {
        return DistributionGraph.of(head, task, masks, logged)
                .exported()
                .firstEntry()
                .getValue();
    }

    /** 1 in each row where any part of the two actions differs, and otherwise 0. */
    Node differs(Node one, Node other) {
        Node distances = one.toFloat().minus(other.toFloat()).abs().flatten();
        Tensor tolerances = Tensor.zeros(DataType.FLOAT, Shape.of(distances.dim(1)));
        if (task.actions() instanceof Box box) {
            IntStream.range(0, distances.dim(1))
                    .forEach(i -> tolerances.floats()[i] = tolerance(box.low(i), box.high(i)));
        } else {
            task.parts().stream()
                    .flatMap(action -> action.parts().stream())
                    .filter(ActionParts.Part::isReal)
                    .forEach(part -> tolerances.floats()[part.column()] = tolerance(part.low(), part.high()));
        }
        return distances
                .greater(Node.constant(tolerances).repeatRows(distances.dim(0)))
                .rowMax();
    }

    private static float tolerance(float low, float high) {
        return (float) (TOLERANCE * (ActionScale.isBounded(Box.of(low, high, 1)) ? (high - low) / 2 : 1));
    }
}
