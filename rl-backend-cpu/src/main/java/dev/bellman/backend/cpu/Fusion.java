package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which nodes of a graph get a buffer. A reshape shares its operand's. A product whose only use is an
 * activation's gradient, and a transpose whose only use is a conversion, are done as part of that use. So are a
 * scatter whose only use is a sum, and a concatenation whose only use is another.
 */
final class Fusion {
    private final Map<Node, Node> owners = new HashMap<>();
    private final Map<Node, Node> absorbed = new HashMap<>();
    private final Map<Node, Integer> uses = new HashMap<>();
    private final Map<Node, Integer> convolutions = new HashMap<>();
    private final Set<Node> nodes = new LinkedHashSet<>();

    private final Map<Node, List<Node>> pieces = new HashMap<>();
    private final Set<Node> accumulations = new HashSet<>();

    Fusion(Graph graph) {
        for (Node node : graph.nodes()) {
            if (node.op() instanceof Op.Reshape || node.op() instanceof Op.StopGradient) {
                owners.put(node, owner(node.operand(0)));
            } else {
                nodes.add(node);
                node.operands().forEach(this::use);
                if (takesFrames(node.op())) {
                    convolutions.merge(node.operand(0), 1, Integer::sum);
                }
            }
        }
        graph.outputs().forEach(this::use);
        graph.updates().forEach(update -> update.operands().forEach(this::use));
        for (Node node : List.copyOf(nodes)) {
            if (!node.operands().isEmpty()) {
                Node last = owner(node.operands().getLast());
                if (absorbs(node.op(), last.op()) && usedOnce(last)) {
                    absorbed.put(node, last);
                    nodes.remove(last);
                    if (last.op() instanceof Op.Scatter && usedOnce(owner(node.operand(0)))) {
                        accumulations.add(node);
                    }
                }
            }
        }
        for (Node node : List.copyOf(nodes).reversed()) {
            if (node.op() instanceof Op.Concat && nodes.contains(node)) {
                pieces.put(node, flatten(node));
            }
        }
    }

    private boolean usedOnce(Node node) {
        return uses.getOrDefault(node, 0) == 1;
    }

    private List<Node> flatten(Node concat) {
        List<Node> found = new ArrayList<>();
        Deque<Node> rest = new ArrayDeque<>(concat.operands());
        while (!rest.isEmpty()) {
            Node next = rest.pop();
            if (next.op() instanceof Op.Concat && usedOnce(next)) {
                nodes.remove(next);
                next.operands().reversed().forEach(rest::push);
            } else {
                found.add(next);
            }
        }
        return found;
    }

    private static boolean absorbs(Op consumer, Op producer) {
        return (consumer instanceof Op.ActivationGradient
                        && (producer instanceof Op.MatMul || producer instanceof Op.ConvImageGradient))
                || (consumer == Op.Binary.ADD && producer instanceof Op.Scatter)
                || (consumer instanceof Op.ToFloat && producer instanceof Op.Transpose);
    }

    private static boolean takesFrames(Op op) {
        return switch (op) {
            case Op.Conv conv -> Convolutions.takesFrames(conv.geometry());
            case Op.ConvWeightGradient gradient -> Convolutions.takesFrames(gradient.geometry());
            default -> false;
        };
    }

    /** Whether a node, which is yet to be used, is used only by convolutions that could take it as frames. */
    boolean onlyConvolved(Node node) {
        return Objects.equals(convolutions.get(node), uses.get(node));
    }

    /** The nodes that have buffers, operands first. */
    Collection<Node> nodes() {
        return nodes;
    }

    /** The node whose buffer holds {@code node}'s value. */
    Node owner(Node node) {
        return owners.getOrDefault(node, node);
    }

    /** The last operand of {@code node}, if that is computed as part of it. */
    Optional<Node> absorbedBy(Node node) {
        return Optional.ofNullable(absorbed.get(node));
    }

    /** Whether a sum absorbs a scatter and is the only use of its first operand, whose buffer it may then add to. */
    boolean accumulates(Node node) {
        return accumulations.contains(node);
    }

    /** The matrices that a concatenation joins, from left to right; for any other node, its operands. */
    List<Node> pieces(Node node) {
        return pieces.getOrDefault(node, node.operands());
    }

    /** The nodes whose buffers are read in computing {@code node}, once for each use. */
    List<Node> operands(Node node) {
        List<Node> operands = new ArrayList<>(pieces(node));
        Node inner = absorbed.get(node);
        if (inner != null) {
            operands.removeLast();
            operands.addAll(inner.operands());
        }
        operands.replaceAll(this::owner);
        return operands;
    }

    /** Notes that {@code node} has been computed, and returns the nodes whose values nothing needs any longer. */
    List<Node> retire(Node node) {
        List<Node> finished = new ArrayList<>();
        for (Node operand : operands(node)) {
            if (uses.merge(operand, -1, Integer::sum) == 0) {
                finished.add(operand);
            }
        }
        return finished;
    }

    private void use(Node node) {
        uses.merge(owner(node), 1, Integer::sum);
    }
}
