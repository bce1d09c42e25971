package dev.bellman.nn;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Backpropagation: states the gradients of a scalar as more nodes of the same graph. */
public final class Gradients {
    private Gradients() {}

    /**
     * The gradient of the scalar {@code loss} at each variable, in the same order: zeros where the loss does not depend on
     * it. No node is made for a part of the graph that leads to none of the variables.
     */
    public static List<Node> of(Node loss, List<Variable> variables) {
        if (loss.type() != DataType.FLOAT || loss.shape().rank() != 0) {
            throw new IllegalArgumentException("A loss is one float, not " + loss + "; take its mean() or sum()");
        }
        List<Node> nodes = Graph.sorted(List.of(loss));
        Set<Node> dependent = dependent(nodes, Set.copyOf(variables));
        Map<Node, Node> atNodes = new HashMap<>(Map.of(loss, Node.scalar(1)));
        Map<Variable, Node> atVariables = new HashMap<>();
        for (Node node : nodes.reversed()) {
            Node gradient = atNodes.get(node);
            if (gradient == null || !dependent.contains(node)) {
                continue;
            }
            if (node.op() instanceof Op.Read(Variable variable)) {
                atVariables.merge(variable, gradient, Node::plus);
                continue;
            }
            Derivative derivative = new Derivative(node, gradient);
            for (int i = 0; i < node.operands().size(); i++) {
                if (dependent.contains(node.operand(i))) {
                    atNodes.merge(node.operand(i), derivative.at(i), Node::plus);
                }
            }
        }
        return variables.stream()
                .map(variable ->
                        atVariables.getOrDefault(variable, variable.read().filled(0)))
                .toList();
    }

    private static Set<Node> dependent(List<Node> sorted, Set<Variable> variables) {
        Set<Node> dependent = new HashSet<>();
        for (Node node : sorted) {
            if (node.op() instanceof Op.Read(Variable variable)
                    ? variables.contains(variable)
                    : passesGradients(node) && node.operands().stream().anyMatch(dependent::contains)) {
                dependent.add(node);
            }
        }
        return dependent;
    }

    private static boolean passesGradients(Node node) {
        Op op = node.op();
        return node.type() == DataType.FLOAT
                && !(op instanceof Op.StopGradient)
                && op != Op.Unary.FLOOR
                && op != Op.Binary.GREATER;
    }
}
