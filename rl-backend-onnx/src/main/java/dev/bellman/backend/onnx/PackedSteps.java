package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Like optimizer steps on several variables as one step over long vectors, so that its cost in kernels does not grow with
 * the layers. Each gradient is computed straight into its place in one vector, and nothing is concatenated.
 */
final class PackedSteps {
    private static final Variable ANY_VARIABLE = new Variable("", Shape.SCALAR);
    private static final Node ANY_GRADIENT = Node.scalar(0);

    private final List<Update> steps;
    private final List<Node> gradients;
    private final Block block;
    private final Node vector;
    private final Map<Variable, Variable> standIns = new HashMap<>();
    private final Map<Variable, Buffer> packs = new HashMap<>();

    /** Moves the steps' variables together. */
    PackedSteps(List<Update> steps, Device device, Store store) {
        this.steps = steps;
        gradients = steps.stream().map(step -> step.operands().getFirst()).toList();
        // Two variables may have one node as their gradient, and each needs a place of its own.
        block = Block.of(gradients.stream().map(Node::stopGradient).toList(), device::allocate);
        vector = Node.input("gradients", DataType.FLOAT, Store.vector(block).shape());
        for (List<Variable> role : roles(steps)) {
            Variable standIn = new Variable("\0" + role.getFirst().name(), vector.shape());
            standIns.put(role.getFirst(), standIn);
            packs.put(standIn, store.pack(role));
        }
    }

    /** The updates in groups that differ only in their variables and gradients. */
    static Collection<List<Update>> alike(List<Update> updates) {
        return updates.stream()
                .collect(Collectors.groupingBy(
                        update -> restated(update, _ -> ANY_VARIABLE, ANY_GRADIENT, UnaryOperator.identity()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    static boolean canPack(List<Update> steps, Store store) {
        return steps.size() > 1 && roles(steps).stream().allMatch(store::canPack);
    }

    /** Each gradient and its place in the vector. */
    Map<Node, Buffer> gradients() {
        return block.buffers();
    }

    /** The input that stands for all the gradients. */
    Node vector() {
        return vector;
    }

    Buffer vectorBuffer() {
        return Store.vector(block);
    }

    /** The variables that {@link #step} writes, and where they lie. */
    Map<Variable, Buffer> packs() {
        return packs;
    }

    /** @param rewritten gives the node to use for the scale, which may depend on the gradients' norm */
    Update step(UnaryOperator<Node> rewritten) {
        return restated(
                steps.getFirst(), variable -> Objects.requireNonNull(standIns.get(variable)), vector, rewritten);
    }

    /** Whether the node adds up the squares of all the gradients, as clipping does. */
    boolean isSquaredNorm(Node node) {
        Node rest = node;
        for (int i = gradients.size() - 1; i > 0; i--) {
            if (rest.op() != Op.Binary.ADD || !isSumOfSquares(rest.operand(1), gradients.get(i))) {
                return false;
            }
            rest = rest.operand(0);
        }
        return isSumOfSquares(rest, gradients.getFirst());
    }

    private static boolean isSumOfSquares(Node node, Node gradient) {
        return node.op() instanceof Op.SumOfSquares && node.operands().contains(gradient);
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

    /** The same optimizer step on other variables, with another gradient and scale. A plain assignment stays as it is. */
    private static Update restated(
            Update update, UnaryOperator<Variable> rename, Node gradient, UnaryOperator<Node> scale) {
        UnaryOperator<Update.Descent> moved = descent -> new Update.Descent(
                rename.apply(descent.weights()), gradient, scale.apply(descent.scale()), descent.rate());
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
