package dev.bellman.api.graph;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A function for a backend to compile: the values to hand back, and the updates to commit together afterwards. */
public record Graph(List<Node> outputs, List<Update> updates) {
    public Graph {
        outputs = List.copyOf(outputs);
        updates = List.copyOf(updates);
        Set<String> written = new HashSet<>();
        for (Update.Assign assign : assignments(updates)) {
            if (!written.add(assign.variable().name())) {
                throw new IllegalArgumentException(
                        "The graph writes " + assign.variable().name() + " twice");
            }
        }
    }

    /** A graph that changes no variable. */
    public static Graph of(Node... outputs) {
        return new Graph(List.of(outputs), List.of());
    }

    /** {@code roots} and all that they depend on, each once, operands first, in an order that is always the same. */
    public static List<Node> sorted(Collection<Node> roots) {
        return sorted(roots, node -> false);
    }

    /** Likewise, but without the nodes that are {@code known}, nor what only those depend on. */
    public static List<Node> sorted(Collection<Node> roots, Predicate<Node> known) {
        Set<Node> sorted = new LinkedHashSet<>();
        Deque<Node> path = new ArrayDeque<>();
        for (Node root : roots) {
            if (!known.test(root)) {
                path.push(root);
            }
            while (!path.isEmpty()) {
                List<Node> operands = path.element().operands();
                int next = 0;
                while (next < operands.size()
                        && (sorted.contains(operands.get(next)) || known.test(operands.get(next)))) {
                    next++;
                }
                if (next < operands.size()) {
                    path.push(operands.get(next));
                } else {
                    sorted.add(path.pop());
                }
            }
        }
        return List.copyOf(sorted);
    }

    /** Every node that the outputs and updates need, operands first. */
    public List<Node> nodes() {
        return sorted(Stream.concat(outputs.stream(), updates.stream().flatMap(update -> update.operands().stream()))
                .toList());
    }

    /** The updates as plain assignments. Each call makes new nodes. */
    public List<Update.Assign> assignments() {
        return assignments(updates);
    }

    /** Every variable that is read or written, in the order of their names. */
    public List<Variable> variables() {
        Stream<Variable> reads = nodes().stream()
                .flatMap(node -> node.op() instanceof Op.Read read ? Stream.of(read.variable()) : Stream.empty());
        return Stream.concat(reads, assignments().stream().map(Update.Assign::variable))
                .distinct()
                .sorted(Comparator.comparing(Variable::name))
                .toList();
    }

    private static List<Update.Assign> assignments(List<Update> updates) {
        return updates.stream().flatMap(update -> update.expand().stream()).toList();
    }
}
