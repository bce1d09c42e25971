package dev.bellman.backend.cpu;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A compiled graph: steps to run in order. */
final class CpuRoutine implements Routine {
    private final Map<Node, Slot> inputs;
    private final Map<Node, Tensor> outputs;
    private final Step[] steps;
    private final Workers workers;
    private final Set<Node> unbound;

    CpuRoutine(Map<Node, Slot> inputs, Map<Node, Tensor> outputs, List<Step> steps, Workers workers) {
        this.inputs = inputs;
        this.outputs = outputs;
        this.steps = steps.toArray(Step[]::new);
        this.workers = workers;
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
        for (Step step : steps) {
            workers.run(step);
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
