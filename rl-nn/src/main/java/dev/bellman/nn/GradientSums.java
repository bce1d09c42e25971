package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds up the gradients that a value gets from its users. In a network that is unrolled over many steps, a plain sum would
 * take a pass over the whole value for each step.
 */
final class GradientSums {
    /** With fewer users than this, the terms are simply added, in the order in which they came. */
    static final int MANY = 8;

    /** What one user, whose own gradient is {@code atUser}, contributes. */
    record Term(Node value, Node user, Node atUser) {}

    /** A layer's weights and bias need the same stack of gradients. */
    private final Map<List<Node>, Node> stacks = new HashMap<>();

    /** The gradient at a node. Those of slices that do not overlap are joined rather than padded and added. */
    Node ofUsers(List<Term> terms) {
        List<Term> slices = terms.stream()
                .filter(term -> term.user().op() instanceof Op.Slice)
                .toList();
        Optional<Node> joined = slices.size() >= Math.clamp(terms.size(), 2, MANY) ? joined(slices) : Optional.empty();
        Stream<Node> others = terms.stream()
                .filter(term -> joined.isEmpty() || !(term.user().op() instanceof Op.Slice))
                .map(Term::value);
        return of(Stream.concat(joined.stream(), others).toList());
    }

    /** The sum. The many small products and column sums that a shared layer gives become one of each. */
    Node of(List<Node> terms) {
        List<Node> rest = new ArrayList<>(terms);
        for (Op op : List.of(new Op.MatMul(true, false), new Op.Sum(0))) {
            List<Node> alike =
                    terms.stream().filter(term -> term.op().equals(op)).toList();
            if (alike.size() >= MANY) {
                rest.removeIf(term -> term.op().equals(op));
                rest.add(Node.of(
                        op,
                        IntStream.range(0, alike.getFirst().operands().size())
                                .mapToObj(i -> stacks.computeIfAbsent(
                                        alike.stream()
                                                .map(term -> term.operand(i))
                                                .toList(),
                                        Node::stacked))
                                .toArray(Node[]::new)));
            }
        }
        return rest.stream().reduce(Node::plus).orElseThrow();
    }

    private static Optional<Node> joined(List<Term> slices) {
        Shape shape = slices.getFirst().value().shape();
        List<Node> pieces = new ArrayList<>();
        int column = 0;
        for (Term term : slices.stream()
                .sorted(Comparator.comparingInt(GradientSums::firstColumn))
                .toList()) {
            int gap = firstColumn(term) - column;
            if (gap < 0) {
                return Optional.empty();
            }
            pad(pieces, shape, gap);
            pieces.add(term.atUser());
            column += gap + term.atUser().dim(1);
        }
        pad(pieces, shape, shape.dim(1) - column);
        return Optional.of(Node.sideBySide(pieces));
    }

    private static void pad(List<Node> pieces, Shape shape, int columns) {
        if (columns > 0) {
            pieces.add(Node.scalar(0).broadcast(shape.with(1, columns)));
        }
    }

    private static int firstColumn(Term term) {
        return ((Op.Slice) term.user().op()).from();
    }
}
