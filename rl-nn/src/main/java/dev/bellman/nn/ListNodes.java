package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.tensor.Shape;

/**
 * One list of a batch of records, in a graph. Its elements over the whole batch are the rows of a matrix, some of which are
 * padding. These operations move values between those and the batch's rows, and never let padding count.
 */
sealed interface ListNodes {
    /** The elements' raw numbers, {@code [elements, width]}. Padding holds zeros. */
    Node values();

    /** The length of each row's list, {@code [batch]}. */
    Node lengths();

    /** Each element's index in its list, {@code [elements, 1]}. */
    Node positions();

    /** Gives each element its row's values: from {@code [batch, n]} to {@code [elements, n]}. */
    Node spread(Node perRow);

    /** Sums over each row's elements: from {@code [elements, n]} to {@code [batch, n]}. */
    Node sum(Node perElement);

    /** Lays each row's elements side by side, {@code [batch, slots * n]}, with enough slots for the longest list. Empty slots hold anything finite. */
    Node sideBySide(Node perElement);

    /** Likewise with {@code slots} slots, of which the empty ones hold zeros. */
    default Node padded(Node perElement, int slots) {
        int rows = lengths().dim(0);
        int width = perElement.dim(1);
        Node dense = sideBySide(perElement);
        Node present = Encodings.below(lengths(), dense.dim(1) / width)
                .repeatColumns(width)
                .flatten();
        Node kept = present.select(dense, dense.filled(0));
        return kept.dim(1) == slots * width
                ? kept
                : kept.concat(Node.scalar(0).broadcast(Shape.of(rows, slots * width - kept.dim(1))));
    }

    /** The values of the element that each row's index {@code [batch, 1]} names. */
    default Node take(Node perElement, Node indexes) {
        Node chosen = Encodings.equal(positions(), spread(indexes));
        return sum(perElement.times(chosen.broadcast(perElement.shape())));
    }

    /** Every row has as many elements as the list's bound. It states no constant that depends on the batch's size, as an export needs. */
    record Padded(Node values, Node lengths, Node present, int slots) implements ListNodes {
        static Padded of(Node rows, RecordLayout.ListLayout list) {
            int elements = rows.dim(0) * list.max();
            Node lengths =
                    rows.slice(list.countOffset(), list.countOffset() + 1).reshape(rows.dim(0));
            Node present = Encodings.below(lengths, list.max()).reshape(elements, 1);
            Node values = rows.slice(list.offset(), list.end())
                    .reshape(elements, list.element().width());
            return new Padded(
                    present.broadcast(values.shape()).select(values, values.filled(0)), lengths, present, list.max());
        }

        @Override
        public Node positions() {
            return Encodings.indexes(slots).repeatRows(lengths.dim(0)).reshape(values.dim(0), 1);
        }

        @Override
        public Node spread(Node perRow) {
            return perRow.reshape(perRow.dim(0), 1, perRow.dim(1))
                    .broadcast(Shape.of(perRow.dim(0), slots, perRow.dim(1)))
                    .reshape(values.dim(0), perRow.dim(1));
        }

        @Override
        public Node sum(Node perElement) {
            return perElement
                    .times(present.broadcast(perElement.shape()))
                    .reshape(lengths.dim(0), slots, perElement.dim(1))
                    .sum(1);
        }

        @Override
        public Node sideBySide(Node perElement) {
            return perElement.reshape(lengths.dim(0), slots * perElement.dim(1));
        }
    }

    /**
     * The elements that are present follow each other, and only the end is padding.
     *
     * @param owners each element's row
     * @param targets the same, but one past the last row for padding
     * @param slots the element in each slot of each row
     */
    record Packed(Node values, Node lengths, Node positions, Node owners, Node targets, Node slots)
            implements ListNodes {
        @Override
        public Node spread(Node perRow) {
            return perRow.rows(owners);
        }

        @Override
        public Node sum(Node perElement) {
            int rows = lengths.dim(0);
            int width = perElement.dim(1);
            return perElement
                    .scatter(targets, rows + 1)
                    .reshape(1, (rows + 1) * width)
                    .slice(0, rows * width)
                    .reshape(rows, width);
        }

        @Override
        public Node sideBySide(Node perElement) {
            return perElement.rows(slots).reshape(lengths.dim(0), slots.dim(0) / lengths.dim(0) * perElement.dim(1));
        }
    }
}
