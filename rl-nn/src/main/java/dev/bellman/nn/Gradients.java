package dev.bellman.nn;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import java.util.ArrayList;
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
        GradientSums sums = new GradientSums();
        Map<Variable, Node> transposes = sharedTransposes(nodes);
        Map<Node, List<GradientSums.Term>> atNodes = new HashMap<>();
        Map<Variable, List<Node>> atVariables = new HashMap<>();
        for (Node node : nodes.reversed()) {
            List<GradientSums.Term> terms = atNodes.remove(node);
            if ((terms == null && node != loss) || !dependent.contains(node)) {
                continue;
            }
            Node gradient = terms == null ? Node.scalar(1) : sums.ofUsers(terms);
            if (node.op() instanceof Op.Read(Variable variable)) {
                atVariables.computeIfAbsent(variable, _ -> new ArrayList<>()).add(gradient);
                continue;
            }
            Derivative derivative = new Derivative(node, gradient, transposes);
            for (int i = 0; i < node.operands().size(); i++) {
                if (dependent.contains(node.operand(i))) {
                    atNodes.computeIfAbsent(node.operand(i), _ -> new ArrayList<>())
                            .add(new GradientSums.Term(derivative.at(i), node, gradient));
                }
            }
        }
        return variables.stream()
                .map(variable -> atVariables.containsKey(variable)
                        ? sums.of(atVariables.get(variable))
                        : variable.read().filled(0))
                .toList();
    }

    /** Weights that many products share are transposed once, rather than by each product's gradient. */
    private static Map<Variable, Node> sharedTransposes(List<Node> nodes) {
        Map<Variable, Integer> uses = new HashMap<>();
        Map<Variable, Node> transposes = new HashMap<>();
        for (Node node : nodes) {
            if ((node.op() instanceof Op.Dense || node.op() instanceof Op.MatMul)
                    && node.operand(1).op() instanceof Op.Read(Variable variable)
                    && uses.merge(variable, 1, Integer::sum) == GradientSums.MANY) {
                transposes.put(variable, variable.read().transpose(1, 0));
            }
        }
        return transposes;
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
