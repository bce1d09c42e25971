package dev.bellman.backend.cpu;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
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
    private static final int CACHED_WEIGHTS = 100_000;

    private final Graph graph;
    private final Function<Variable, float[]> store;
    private final Program program;
    private final Fusion fusion;
    private final Values values;
    private final Repeats repeats;
    private final Map<Node, Slot> inputs = new LinkedHashMap<>();
    private final Set<Node> constants = new HashSet<>();

    /** The buffers that hold one number throughout, by its bits and their size. An unrolled network asks for each many times. */
    private final Map<List<Integer>, float[]> fills = new HashMap<>();

    /** The program from whose pool each node took its buffer. */
    private final Map<Node, Program> homes = new HashMap<>();

    GraphCompiler(Graph graph, Function<Variable, float[]> store, Program program) {
        this.graph = graph;
        this.store = store;
        this.program = program;
        this.fusion = new Fusion(graph);
        this.values = new Values(fusion);
        this.repeats = new Repeats(graph, fusion);
    }

    Routine compile(Function<ParallelStep, Runnable> binder) {
        for (List<Phases.Branch> phase : Phases.of(fusion, program)) {
            if (phase.size() == 1) {
                phase.getFirst()
                        .nodes
                        .forEach(node -> place(node, program, binder).forEach(this::release));
            } else {
                placeSideBySide(phase, binder);
            }
        }
        Map<Node, Tensor> outputs = new HashMap<>();
        graph.outputs().forEach(node -> outputs.computeIfAbsent(node, this::output));
        Set<String> written = graph.assignments().stream()
                .map(assign -> assign.variable().name())
                .collect(Collectors.toSet());
        graph.updates().forEach(update -> update.operands().forEach(operand -> preserve(operand, written)));
        graph.updates().forEach(this::commit);
        program.joinBranches();
        return new CpuRoutine(inputs, outputs, program.steps(), binder);
    }

    /** A buffer from an earlier phase may be read by any branch, so it is free only when all have finished. */
    private void placeSideBySide(List<Phases.Branch> phase, Function<ParallelStep, Runnable> binder) {
        List<Node> shared = new ArrayList<>();
        for (int i = 0; i < phase.size(); i++) {
            Set<Node> own = new HashSet<>();
            for (Node node : phase.get(i).nodes) {
                own.add(node);
                for (Node finished : place(node, program.branch(i), binder)) {
                    if (own.contains(finished)) {
                        release(finished);
                    } else {
                        shared.add(finished);
                    }
                }
            }
        }
        program.joinBranches();
        shared.forEach(this::release);
    }

    /** Adds the node's steps to {@code target}, and returns the nodes that are no longer needed. */
    private List<Node> place(Node node, Program target, Function<ParallelStep, Runnable> binder) {
        if (node.operands().isEmpty()) {
            leaf(node, target);
        } else {
            Lowering lowering = new Lowering(target, values, fusion, repeats);
            lowering.numberWindows(node);
            lowering.frames(node)
                    .ifPresentOrElse(frames -> values.put(node, frames), () -> compute(node, target, binder));
        }
        return fusion.retire(node);
    }

    private void release(Node node) {
        Program home = homes.remove(node);
        if (home != null) {
            home.buffers().release(values.floats(node));
        }
    }

    private void leaf(Node node, Program target) {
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
                float[] buffer = take(node, target);
                target.add(1, (_, _) -> Buffers.write(slot.get(), buffer));
            } else {
                values.put(node, slot);
            }
        }
    }

    /** A broadcast of a constant runs once, now. */
    private void compute(Node node, Program target, Function<ParallelStep, Runnable> binder) {
        boolean constant = node.op() instanceof Op.Broadcast && constants.contains(fusion.owner(node.operand(0)));
        if (constant && node.operand(0).shape().size() == 1) {
            constants.add(node);
            values.put(
                    node,
                    filled(
                            values.floats(node.operand(0))[Buffers.FIRST],
                            node.shape().size()));
            return;
        }
        if (node.type() != DataType.FLOAT) {
            values.put(node, Slot.of(Tensor.zeros(node.type(), node.shape())));
        } else if (constant) {
            values.put(node, Buffers.allocate(node.shape().size()));
        } else if (fusion.accumulates(node) && homes.remove(fusion.owner(node.operand(0))) != null) {
            values.put(node, values.floats(node.operand(0)));
            homes.put(node, target);
        } else {
            take(node, target);
        }
        int before = target.steps().size();
        new Lowering(target, values, fusion, repeats).lower(node);
        if (constant) {
            constants.add(node);
            List<ParallelStep> added =
                    target.steps().subList(before, target.steps().size());
            added.forEach(step -> binder.apply(step).run());
            added.clear();
        }
        target.releaseTemporaries();
    }

    private float[] filled(float value, int size) {
        return fills.computeIfAbsent(List.of(Float.floatToRawIntBits(value), size), _ -> {
            float[] buffer = Buffers.allocate(size);
            Arrays.fill(buffer, Buffers.FIRST, Buffers.FIRST + size, value);
            return buffer;
        });
    }

    private float[] take(Node node, Program home) {
        float[] buffer = home.buffers().take(node.shape().size());
        values.put(node, buffer);
        homes.put(node, home);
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
    private void preserve(Node operand, Set<String> written) {
        Node owner = fusion.owner(operand);
        if (owner.op() instanceof Op.Read(Variable variable)
                && !homes.containsKey(owner)
                && written.contains(variable.name())) {
            Copies.add(
                    program,
                    store.apply(variable),
                    take(owner, program),
                    variable.shape().size());
        }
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

    /** Small weights are updated in the branch that has their gradient in its cache. */
    private void descend(Update.Descent descent, Function<Optimizers, Span> rule) {
        Optimizers optimizers = new Optimizers(
                store.apply(descent.weights()),
                values.floats(descent.gradient()),
                values.floats(descent.scale()),
                values.floats(descent.rate()));
        int size = descent.weights().shape().size();
        Program target =
                size <= CACHED_WEIGHTS ? homes.getOrDefault(fusion.owner(descent.gradient()), program) : program;
        target.addElements(size, Optimizers.CYCLES, rule.apply(optimizers));
    }
}
