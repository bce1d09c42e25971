package dev.bellman.backend.cpu;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gives each value of a graph its place, and orders the steps: values first, then outputs, then updates. */
final class GraphCompiler {
    private final Graph graph;
    private final Function<Variable, float[]> store;
    private final Program program;
    private final Fusion fusion;
    private final Values values;
    private final Map<Node, Slot> inputs = new LinkedHashMap<>();
    private final Set<Node> constants = new HashSet<>();
    private final Set<Node> pooled = new HashSet<>();

    GraphCompiler(Graph graph, Function<Variable, float[]> store, Program program) {
        this.graph = graph;
        this.store = store;
        this.program = program;
        this.fusion = new Fusion(graph);
        this.values = new Values(fusion);
    }

    Routine compile(Workers workers) {
        Lowering lowering = new Lowering(program, values, fusion);
        for (Node node : fusion.nodes()) {
            if (node.operands().isEmpty()) {
                leaf(node);
            } else {
                compute(node, lowering, workers);
            }
        }
        Map<Node, Tensor> outputs = new HashMap<>();
        graph.outputs().forEach(node -> outputs.computeIfAbsent(node, this::output));
        graph.updates().forEach(update -> update.operands().forEach(this::preserve));
        graph.updates().forEach(this::commit);
        return new CpuRoutine(inputs, outputs, program.steps(), workers);
    }

    private void leaf(Node node) {
        if (node.op() instanceof Op.Read(Variable variable)) {
            values.put(node, store.apply(variable));
        } else if (node.op() instanceof Op.Constant(Tensor value)) {
            constants.add(node);
            if (node.type() == DataType.FLOAT) {
                values.put(node, Buffers.allocate(node.shape().size()));
                Buffers.write(value, values.floats(node));
            } else {
                values.put(node, Slot.of(value));
            }
        } else {
            Slot slot = new Slot();
            inputs.put(node, slot);
            if (node.type() == DataType.FLOAT) {
                float[] buffer = take(node);
                program.add(1, (_, _) -> Buffers.write(slot.get(), buffer));
            } else {
                values.put(node, slot);
            }
        }
    }

    /** A broadcast of a constant runs once, now. */
    private void compute(Node node, Lowering lowering, Workers workers) {
        boolean constant = node.op() instanceof Op.Broadcast && constants.contains(fusion.owner(node.operand(0)));
        if (node.type() != DataType.FLOAT) {
            values.put(node, Slot.of(Tensor.zeros(node.type(), node.shape())));
        } else if (constant) {
            values.put(node, Buffers.allocate(node.shape().size()));
        } else {
            take(node);
        }
        int before = program.steps().size();
        lowering.lower(node);
        if (constant) {
            constants.add(node);
            List<Step> added = program.steps().subList(before, program.steps().size());
            added.forEach(workers::run);
            added.clear();
        }
        program.releaseTemporaries();
        for (Node finished : fusion.retire(node)) {
            if (pooled.remove(finished)) {
                program.buffers().release(values.floats(finished));
            }
        }
    }

    private float[] take(Node node) {
        float[] buffer = program.buffers().take(node.shape().size());
        values.put(node, buffer);
        pooled.add(node);
        return buffer;
    }

    private Tensor output(Node node) {
        Tensor result = Tensor.zeros(node.type(), node.shape());
        if (node.type() == DataType.FLOAT) {
            float[] buffer = values.floats(node);
            program.add(1, (_, _) -> Buffers.read(buffer, result));
        } else {
            Slot slot = values.slot(node);
            program.add(1, (_, _) -> result.set(slot.get()));
        }
        return result;
    }

    /** Updates work in place, so a variable that one of them reads and another writes is copied first. */
    private void preserve(Node operand) {
        Node owner = fusion.owner(operand);
        if (owner.op() instanceof Op.Read(Variable variable)
                && !pooled.contains(owner)
                && written().contains(variable.name())) {
            Copies.add(
                    program,
                    store.apply(variable),
                    take(owner),
                    variable.shape().size());
        }
    }

    private Set<String> written() {
        return graph.assignments().stream()
                .map(assign -> assign.variable().name())
                .collect(Collectors.toSet());
    }

    private void commit(Update update) {
        switch (update) {
            case Update.Assign(Variable variable, Node value) ->
                Copies.add(
                        program,
                        values.floats(value),
                        store.apply(variable),
                        variable.shape().size());
            case Update.Momentum step ->
                descend(step.descent(), optimizers -> optimizers.momentum(step, store.apply(step.velocity())));
            case Update.RmsProp step ->
                descend(
                        step.descent(),
                        optimizers -> optimizers.rmsProp(
                                step,
                                store.apply(step.meanSquare()),
                                step.mean().map(store).orElse(null)));
            case Update.Adam step ->
                descend(
                        step.descent(),
                        optimizers -> optimizers.adam(
                                step,
                                store.apply(step.mean()),
                                store.apply(step.meanSquare()),
                                values.floats(step.epsilon())));
        }
    }

    private void descend(Update.Descent descent, Function<Optimizers, Span> rule) {
        Optimizers optimizers = new Optimizers(
                store.apply(descent.weights()),
                values.floats(descent.gradient()),
                values.floats(descent.scale()),
                values.floats(descent.rate()));
        program.addElements(descent.weights().shape().size(), Optimizers.CYCLES, rule.apply(optimizers));
    }
}
