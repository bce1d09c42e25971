package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a graph into two programs. The first computes the outputs and all that the updates need, and changes no
 * variable. The second writes the variables in place, which is safe because there each old value is read only on the way
 * to its own successor. In a single program nothing would order a write after the other reads.
 */
final class GraphSplit {
    /** A node and where its value goes. */
    record Target(Node node, Buffer buffer) {}

    private static final Variable ANY_VARIABLE = new Variable("", Shape.SCALAR);
    private static final Node ANY_GRADIENT = Node.scalar(0);

    private final Device device;
    private final Store store;
    private final Block inputs;
    private final List<Target> computed = new ArrayList<>();
    private final Map<Node, Buffer> handedOver = new HashMap<>();
    private final Map<Variable, Buffer> vectors = new HashMap<>();
    private final List<Update.Assign> assignments = new ArrayList<>();

    GraphSplit(Graph graph, Device device, Store store, Block inputs, Block outputs) {
        this.device = device;
        this.store = store;
        this.inputs = inputs;
        outputs.buffers().forEach((node, buffer) -> computed.add(new Target(node, buffer)));
        Map<Update, List<Update>> alike = graph.updates().stream()
                .collect(Collectors.groupingBy(
                        update -> restated(update, _ -> ANY_VARIABLE, ANY_GRADIENT),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Update> steps : alike.values()) {
            if (steps.size() > 1 && roles(steps).stream().allMatch(store::canPack)) {
                commit(packed(steps));
            } else {
                steps.forEach(this::commit);
            }
        }
    }

    /** The programs to run in turn, bound to where the variables now are. */
    List<Program> programs() {
        List<Program> programs = new ArrayList<>();
        if (!computed.isEmpty()) {
            programs.add(Program.of(device, computed, this::source));
        }
        if (!assignments.isEmpty()) {
            programs.add(Program.of(
                    device,
                    assignments.stream()
                            .map(assign -> new Target(assign.value(), place(assign.variable())))
                            .toList(),
                    node -> handedOver.containsKey(node) ? handedOver.get(node) : source(node)));
        }
        return programs;
    }

    private @Nullable Buffer source(Node node) {
        return node.op() instanceof Op.Read(Variable variable)
                ? place(variable)
                : inputs.buffers().get(node);
    }

    private Buffer place(Variable variable) {
        Buffer vector = vectors.get(variable);
        return vector == null ? store.buffer(variable) : vector;
    }

    private void commit(Update update) {
        for (Node operand : update.operands()) {
            boolean given = operand.op() instanceof Op.Input || operand.op() instanceof Op.Constant;
            if (!given && !handedOver.containsKey(operand)) {
                Buffer buffer = Buffer.within(
                        device.allocate(Buffer.bytes(operand.type(), operand.shape())),
                        0,
                        operand.type(),
                        operand.shape());
                computed.add(new Target(operand, buffer));
                handedOver.put(operand, buffer);
            }
        }
        assignments.addAll(update.expand());
    }

    /** One step over long vectors. Each gradient is computed straight into its place in one, so nothing is concatenated. */
    private Update packed(List<Update> steps) {
        List<Node> gradients =
                steps.stream().map(step -> step.operands().getFirst()).toList();
        // Two variables may have one node as their gradient, and each needs a place of its own.
        Block block = Block.of(gradients.stream().map(Node::stopGradient).toList(), device::allocate);
        block.buffers().forEach((node, buffer) -> computed.add(new Target(node, buffer)));
        Buffer vector = Store.vector(block);
        Node gradient = Node.input("gradients", DataType.FLOAT, vector.shape());
        handedOver.put(gradient, vector);

        Map<Variable, Variable> standIns = new HashMap<>();
        for (List<Variable> role : roles(steps)) {
            Variable standIn = new Variable("\0" + role.getFirst().name(), vector.shape());
            standIns.put(role.getFirst(), standIn);
            vectors.put(standIn, store.pack(role));
        }
        return restated(steps.getFirst(), variable -> Objects.requireNonNull(standIns.get(variable)), gradient);
    }

    /** The variables that like steps write, by role: all the weights, all the first moments, and so on. */
    private static List<List<Variable>> roles(List<Update> steps) {
        List<List<Variable>> written = steps.stream()
                .map(step -> step.expand().stream().map(Update.Assign::variable).toList())
                .toList();
        return IntStream.range(0, written.getFirst().size())
                .mapToObj(role ->
                        written.stream().map(variables -> variables.get(role)).toList())
                .toList();
    }

    /** The same optimizer step on other variables, with another gradient. A plain assignment stays as it is. */
    private static Update restated(Update update, UnaryOperator<Variable> rename, Node gradient) {
        UnaryOperator<Update.Descent> moved = descent ->
                new Update.Descent(rename.apply(descent.weights()), gradient, descent.scale(), descent.rate());
        return switch (update) {
            case Update.Assign _ -> update;
            case Update.Momentum step ->
                new Update.Momentum(moved.apply(step.descent()), rename.apply(step.velocity()), step.momentum());
            case Update.RmsProp step ->
                new Update.RmsProp(
                        moved.apply(step.descent()),
                        rename.apply(step.meanSquare()),
                        step.mean().map(rename),
                        step.decay(),
                        step.epsilon(),
                        step.epsilonInsideRoot());
            case Update.Adam step ->
                new Update.Adam(
                        moved.apply(step.descent()),
                        rename.apply(step.mean()),
                        rename.apply(step.meanSquare()),
                        step.beta1(),
                        step.beta2(),
                        step.epsilon());
        };
    }
}
