package dev.bellman.backend.cpu;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A compiled graph: steps to run in order. */
final class CpuRoutine implements Routine {
    private final Map<Node, Slot> inputs;
    private final Map<Node, Tensor> outputs;
    private final Runnable[] steps;
    private final Set<Node> unbound;

    CpuRoutine(
            Map<Node, Slot> inputs,
            Map<Node, Tensor> outputs,
            List<ParallelStep> steps,
            Function<ParallelStep, Runnable> binder) {
        this.inputs = inputs;
        this.outputs = outputs;
        this.steps = steps.stream().map(binder).toArray(Runnable[]::new);
        this.unbound = new LinkedHashSet<>(inputs.keySet());
    }

    @Override
    public void bind(Node input, Tensor tensor) {
        if (tensor.type() != input.type() || !tensor.shape().equals(input.shape())) {
            throw new IllegalArgumentException("Cannot bind " + tensor + " to " + input.op());
        }
        Slot slot = inputs.get(input);
        if (slot != null) {
            slot.set(tensor);
            unbound.remove(input);
        }
    }

    @Override
    public void run() {
        if (!unbound.isEmpty()) {
            throw new IllegalStateException(unbound.iterator().next().op() + " is not bound");
        }
        for (Runnable step : steps) {
            step.run();
        }
    }

    @Override
    public Tensor result(Node output) {
        Tensor result = outputs.get(output);
        if (result == null) {
            throw new IllegalArgumentException(output + " is not an output of this graph");
        }
        return result;
    }
}
