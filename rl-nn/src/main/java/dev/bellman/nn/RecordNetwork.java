package dev.bellman.nn;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layers that follow from a record's fields. Numbers are standardised, and categories are one-hot, so that the first layer embeds
 * them. One encoder serves all of a list's elements, each beside the record's other fields, and its outputs are pooled in ways that
 * depend neither on the order nor on the length of the list.
 */
final class RecordNetwork {
    /** Keeps the weighted mean of features that are all near 0 smooth. */
    private static final double LEAST_WEIGHT = 0.01;

    private static final int COMBINATION_WIDTH = 16;
    private static final int BINS = 16;
    private static final int MOST_BINNED_FIELDS = 16;

    private final RecordLayout layout;
    private final NetworkSettings settings;
    private final Trunk trunk;
    private final int width;

    RecordNetwork(RecordLayout layout, NetworkSettings settings, Trunk trunk) {
        this.layout = layout;
        this.settings = settings;
        this.trunk = trunk;
        width = Math.max(
                1, (settings.hidden().isEmpty() ? 64 : settings.hidden().getFirst()) / 2);
    }

    /** Everything in one vector for each row: the fields, each image's features, and a summary of each list. */
    Node summary(Parameters parameters, Node observations) {
        RecordNodes nodes = RecordNodes.of(observations, layout);
        List<Node> parts = new ArrayList<>(fields(nodes.fixed(), layout, null));
        for (RecordLayout.Leaf leaf : layout.leaves()) {
            if (leaf.field() instanceof Field.Image) {
                parts.add(
                        trunk.imageFeatures(parameters.child("images").child(leaf.path()), image(nodes.fixed(), leaf)));
            }
        }
        bins(parts.isEmpty() ? observations : parts.getFirst()).ifPresent(parts::add);
        Node context = joined(parts);
        for (RecordLayout.ListLayout list : layout.lists()) {
            ListNodes elements = elements(nodes, list);
            Node hidden = hidden(parameters.child("lists").child(list.path()), nodes, list, context);
            Node sums = elements.sum(hidden);
            Node sizes = settings.activation() == Activation.RELU ? hidden : hidden.abs();
            Node sizeSums = settings.activation() == Activation.RELU ? sums : elements.sum(sizes);
            parts.add(sums.dividedBy(elements.lengths().max(1).repeatColumns(width)));
            // Each feature attends to the elements in which it is large, which comes close to their maximum.
            parts.add(elements.sum(hidden.times(sizes)).dividedBy(sizeSums.plus(LEAST_WEIGHT)));
        }
        return joined(parts);
    }

    /** For a user's own network: every field, and every slot of every list, with zeros in the empty ones. */
    Node flat(Node observations) {
        RecordNodes nodes = RecordNodes.of(observations, layout);
        List<Node> parts = new ArrayList<>(fields(nodes.fixed(), layout, null));
        if (layout.fixedWidth() > layout.categoriesEnd()) {
            parts.add(nodes.fixed()
                    .slice(layout.categoriesEnd(), layout.fixedWidth())
                    .times(1.0 / 255));
        }
        layout.lists().forEach(list -> parts.add(elements(nodes, list).padded(encoded(nodes, list), list.max())));
        return joined(parts);
    }

    /**
     * {@code outputs} scores for each element of a list, from the element, its row's fields and {@code context}.
     *
     * @param bound whether every slot up to the list's bound is wanted, rather than those that the batch needs
     */
    Node scores(
            Parameters parameters,
            Node observations,
            RecordLayout.ListLayout list,
            Node context,
            int outputs,
            double gain,
            boolean bound) {
        RecordNodes nodes = RecordNodes.of(observations, layout);
        Node hidden = hidden(parameters, nodes, list, context.concat(joined(fields(nodes.fixed(), layout, null))));
        Node scores = trunk.head(parameters.child("head"), hidden, outputs, gain);
        return bound
                ? elements(nodes, list).padded(scores, list.max())
                : elements(nodes, list).sideBySide(scores);
    }

    /** {@code outputs} scores for each combination of the parts' values. Each value has a short vector, and a combination's layer sees their sum. */
    Node combinationScores(
            Parameters parameters,
            Node observations,
            List<ActionParts.Part> parts,
            Node context,
            int outputs,
            double gain) {
        if (parts.size() == 1) {
            return scores(
                    parameters,
                    observations,
                    Objects.requireNonNull(parts.getFirst().list()),
                    context,
                    outputs,
                    gain,
                    true);
        }
        int rows = context.dim(0);
        int combinations = parts.stream().mapToInt(ActionParts.Part::count).reduce(1, Math::multiplyExact);
        List<Node> terms = new ArrayList<>();
        int before = 1;
        for (ActionParts.Part part : parts) {
            Parameters own = parameters.child(part.name());
            Node vectors = part.list() == null
                    ? trunk.layers(1).dense(own, context, part.count() * COMBINATION_WIDTH, Activation.IDENTITY)
                    : scores(own, observations, part.list(), context, COMBINATION_WIDTH, 1, true);
            terms.add(vectors.reshape(rows, 1, part.count(), 1, COMBINATION_WIDTH)
                    .broadcast(Shape.of(
                            rows, before, part.count(), combinations / before / part.count(), COMBINATION_WIDTH))
                    .reshape(rows * combinations, COMBINATION_WIDTH));
            before *= part.count();
        }
        Node hidden =
                settings.activation().apply(terms.stream().reduce(Node::plus).orElseThrow());
        return trunk.head(parameters.child("all parts"), hidden, outputs, gain).reshape(rows, combinations * outputs);
    }

    /** The encoded fields of the element that each row's index {@code [batch, 1]} names. */
    Node element(Node observations, RecordLayout.ListLayout list, Node indexes) {
        RecordNodes nodes = RecordNodes.of(observations, layout);
        return encode(elements(nodes, list).take(elements(nodes, list).values(), indexes), list);
    }

    /**
     * Each single number of the record again, as its share in overlapping bins from -2 to 2 deviations (after Gorishniy et al., 2022).
     * A small network can then learn a sharp rule, such as an opening hour.
     */
    private Optional<Node> bins(Node standardized) {
        List<Node> numbers = layout.leaves().stream()
                .filter(leaf ->
                        leaf.field() instanceof Field.Numbers && leaf.shape().rank() == 0)
                .map(leaf -> standardized.slice(leaf.offset(), leaf.end()))
                .toList();
        if (!settings.standardize() || numbers.isEmpty()) {
            return Optional.empty();
        }
        int bins = Math.max(4, BINS * MOST_BINNED_FIELDS / Math.max(MOST_BINNED_FIELDS, numbers.size()));
        Node places = joined(numbers).times(bins / 4.0).repeatColumns(bins).flatten();
        Node centres = Encodings.constant(places.dim(1), i -> i % bins - (bins - 1) / 2.0)
                .repeatRows(places.dim(0));
        return Optional.of(places.minus(centres).abs().times(-2).plus(2).max(0));
    }

    /** Two layers on each element. The context's share of the first is computed once for each row. */
    private Node hidden(Parameters parameters, RecordNodes nodes, RecordLayout.ListLayout list, Node context) {
        Layers layers = trunk.layers(1);
        Node own = layers.dense(parameters.child("element"), encoded(nodes, list), width, Activation.IDENTITY);
        Node shared = layers.dense(parameters.child("context"), context, width, Activation.IDENTITY);
        Node first = settings.activation().apply(own.plus(elements(nodes, list).spread(shared)));
        return trunk.layers(Math.sqrt(2)).dense(parameters.child("dense"), first, width, settings.activation());
    }

    private Node encoded(RecordNodes nodes, RecordLayout.ListLayout list) {
        return encode(elements(nodes, list).values(), list);
    }

    private Node encode(Node values, RecordLayout.ListLayout list) {
        return joined(fields(values, list.element(), list));
    }

    /** The numbers and the categories of rows that lie as {@code fields} says. */
    private List<Node> fields(Node rows, RecordLayout fields, RecordLayout.@Nullable ListLayout list) {
        List<Node> parts = new ArrayList<>();
        if (fields.numbers() > 0) {
            Node numbers = fields.numbers() == rows.dim(1) ? rows : rows.slice(0, fields.numbers());
            if (settings.standardize()) {
                numbers = list == null
                        ? ObservationStatistics.standardize(numbers, settings.tails())
                        : ObservationStatistics.standardize(list, numbers, settings.tails());
            }
            parts.add(numbers);
        }
        for (RecordLayout.Leaf leaf : fields.leaves()) {
            if (leaf.field() instanceof Field.Category category) {
                parts.add(Encodings.oneHot(
                        rows.slice(leaf.offset(), leaf.end()), category.labels().size()));
            }
        }
        return parts;
    }

    private ListNodes elements(RecordNodes nodes, RecordLayout.ListLayout list) {
        return nodes.lists()
                .get(layout.lists().stream()
                        .map(RecordLayout.ListLayout::path)
                        .toList()
                        .indexOf(list.path()));
    }

    private static Node image(Node fixed, RecordLayout.Leaf leaf) {
        Shape shape = leaf.shape().rank() == 2 ? leaf.shape().append(1) : leaf.shape();
        return fixed.slice(leaf.offset(), leaf.end()).times(1.0 / 255).reshape(shape.prepend(fixed.dim(0)));
    }

    /** Joins by halves, so that many parts are not copied many times. */
    static Node joined(List<Node> parts) {
        int half = parts.size() / 2;
        return half == 0
                ? parts.getFirst()
                : joined(parts.subList(0, half)).concat(joined(parts.subList(half, parts.size())));
    }
}
