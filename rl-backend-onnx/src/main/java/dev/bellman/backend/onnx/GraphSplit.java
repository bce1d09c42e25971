package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Splits a graph into three programs, which hand values on through buffers.
 *
 * <ol>
 *   <li>The first computes what the updates need, and all else that reads a variable. It changes none.
 *   <li>The second writes the variables in place, which is safe because there each old value is read only on the way to
 *       its own successor. In a single program nothing would order a write after the other reads.
 *   <li>The report finishes the outputs of a graph that has updates. It runs only if they are read, which a loss seldom is.
 * </ol>
 */
final class GraphSplit {
    /** A node and where its value goes. */
    record Target(Node node, Buffer buffer) {}

    private final Device device;
    private final Store store;
    private final Map<Node, Buffer> given;
    private final Map<Variable, Buffer> packs = new HashMap<>();
    /** The graph's nodes that depend on the norm of packed gradients, restated on their vector. */
    private final Map<Node, Node> restated = new HashMap<>();

    private final Set<Node> inFirst = new HashSet<>();
    private final Set<Node> inSecond = new HashSet<>();
    private final Map<Node, Buffer> handedOver = new HashMap<>();
    private final List<Target> first = new ArrayList<>();
    private final List<Target> second = new ArrayList<>();
    private final List<Target> report = new ArrayList<>();
    private final List<Update.Assign> assignments = new ArrayList<>();

    GraphSplit(Graph graph, Device device, Store store, Block inputs, Block outputs) {
        this.device = device;
        this.store = store;
        given = new HashMap<>(inputs.buffers());
        List<Node> needed = new ArrayList<>();
        for (Update update : packed(graph)) {
            assignments.addAll(update.expand());
            if (!(update instanceof Update.Assign assign && worksInPlace(assign, graph))) {
                needed.addAll(update.operands());
            }
        }
        first.forEach(gradient -> needed.add(gradient.node()));
        List<Node> results =
                outputs.buffers().keySet().stream().map(this::restate).toList();
        if (graph.updates().isEmpty()) {
            needed.addAll(results);
        }
        Set<Node> afterNorm = new HashSet<>(restated.values());
        Graph.sorted(results).stream()
                .filter(node -> !afterNorm.contains(node))
                .filter(node -> isRead(node) || node.operands().stream().anyMatch(GraphSplit::isRead))
                .forEach(needed::add);
        for (Node node : Graph.sorted(needed)) {
            (afterNorm.contains(node) ? inSecond : inFirst).add(node);
        }
        outputs.buffers().forEach((node, buffer) -> place(restate(node), buffer));
        handOver(report.stream().map(Target::node).toList(), this::isBeforeReport);
        handOver(
                Stream.concat(
                                second.stream().map(Target::node),
                                assignments.stream().map(Update.Assign::value))
                        .toList(),
                this::isBeforeSecond);
    }

    /** The first two programs, bound to where the variables now are. */
    ProgramSequence work() {
        List<Target> written = assignments.stream()
                .map(assign -> new Target(assign.value(), place(assign.variable())))
                .toList();
        List<Supplier<Program>> programs = new ArrayList<>();
        if (!first.isEmpty()) {
            programs.add(program(first, _ -> false));
        }
        if (!written.isEmpty()) {
            programs.add(
                    program(Stream.concat(second.stream(), written.stream()).toList(), this::isBeforeSecond));
        }
        return new ProgramSequence(
                device, programs, written.stream().map(Target::buffer).toList());
    }

    boolean hasReport() {
        return !report.isEmpty();
    }

    ProgramSequence report() {
        return new ProgramSequence(device, List.of(program(report, this::isBeforeReport)), List.of());
    }

    private Supplier<Program> program(List<Target> targets, Predicate<Node> computedEarlier) {
        return () -> Program.of(device, targets, node -> {
            if (computedEarlier.test(node)) {
                return handedOver.get(node);
            }
            return node.op() instanceof Op.Read(Variable variable) ? place(variable) : given.get(node);
        });
    }

    /** The updates, with like optimizer steps joined where they can be. */
    private List<Update> packed(Graph graph) {
        List<Update> updates = new ArrayList<>();
        for (List<Update> steps : PackedSteps.alike(graph.updates())) {
            if (!PackedSteps.canPack(steps, store)) {
                updates.addAll(steps);
                continue;
            }
            PackedSteps pack = new PackedSteps(steps, device, store);
            pack.gradients().forEach((node, buffer) -> first.add(new Target(node, buffer.resident())));
            given.put(pack.vector(), pack.vectorBuffer());
            packs.putAll(pack.packs());
            for (Node node : graph.nodes()) {
                if (pack.isSquaredNorm(node)) {
                    restated.put(node, pack.vector().sumOfSquares());
                } else if (!restated.containsKey(node)
                        && node.operands().stream().anyMatch(restated::containsKey)) {
                    restated.put(
                            node,
                            Node.of(
                                    node.op(),
                                    node.operands().stream().map(this::restate).toArray(Node[]::new)));
                }
            }
            updates.add(pack.step(this::restate));
        }
        return updates;
    }

    private Node restate(Node node) {
        return restated.getOrDefault(node, node);
    }

    /** Has the earliest program that computes an output write it. */
    private void place(Node output, Buffer buffer) {
        (inFirst.contains(output) ? first : inSecond.contains(output) ? second : report)
                .add(new Target(output, buffer));
        handedOver.putIfAbsent(output, buffer);
    }

    /** Gives a buffer to each value that the roots take from an earlier program. */
    private void handOver(List<Node> roots, Predicate<Node> computedEarlier) {
        Stream<Node> operands = Graph.sorted(roots, computedEarlier).stream().flatMap(node -> node.operands().stream());
        Stream.concat(roots.stream(), operands).filter(computedEarlier).forEach(node -> {
            if (!handedOver.containsKey(node)) {
                place(node, Buffer.resident(node.type(), node.shape(), device));
            }
        });
    }

    private boolean isBeforeSecond(Node node) {
        return inFirst.contains(node) && !isFree(node);
    }

    private boolean isBeforeReport(Node node) {
        return (inFirst.contains(node) || inSecond.contains(node)) && !isFree(node);
    }

    private Buffer place(Variable variable) {
        Buffer pack = packs.get(variable);
        return pack == null ? store.buffer(variable) : pack;
    }

    /** Whether each element of the value follows from the same element of the variable, and from no other that changes. */
    private boolean worksInPlace(Update.Assign assign, Graph graph) {
        return graph.outputs().isEmpty()
                && Graph.sorted(List.of(assign.value())).stream().allMatch(node -> switch (node.op()) {
                    case Op.Read(Variable variable) ->
                        variable.equals(assign.variable())
                                || graph.updates().stream()
                                        .allMatch(update -> update instanceof Update.Assign other
                                                && !other.variable().equals(variable));
                    case Op.Constant _, Op.Input _, Op.Broadcast _, Op.Unary _, Op.Binary _ -> true;
                    default -> false;
                });
    }

    /** Whether any program can state the node again at no cost. */
    private static boolean isFree(Node node) {
        return switch (node.op()) {
            case Op.Input _, Op.Constant _, Op.Broadcast _, Op.Reshape _, Op.StopGradient _ -> true;
            default -> false;
        };
    }

    private static boolean isRead(Node node) {
        return node.op() instanceof Op.Read;
    }
}
