package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.function.IntToDoubleFunction;

/** Graph forms of whole numbers that are held as floats, as a record's categories, lengths and picks are. */
public final class Encodings {
    private Encodings() {}

    /** The constant 0, 1, 2... of {@code count} elements. */
    public static Node indexes(int count) {
        return constant(count, i -> i);
    }

    /** A constant vector. */
    public static Node constant(int count, IntToDoubleFunction element) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) element.applyAsDouble(i);
        }
        return Node.constant(Tensor.ofFloats(Shape.of(count), values));
    }

    /** 1 where the two are equal, and 0 elsewhere. */
    public static Node equal(Node a, Node b) {
        return a.filled(0.5).greater(a.minus(b).abs());
    }

    /** From one index in each row to {@code [rows, count]}. */
    public static Node oneHot(Node indexes, int count) {
        int rows = indexes.dim(0);
        return equal(indexes.reshape(rows).repeatColumns(count), indexes(count).repeatRows(rows));
    }

    /** From one index in each row to integers {@code [rows]}. */
    public static Node toInt(Node indexes, int count) {
        return oneHot(indexes, count).argMax();
    }

    /** From lengths {@code [rows]} to {@code [rows, count]}, with 1 in each row's first so many columns. */
    public static Node below(Node lengths, int count) {
        return lengths.repeatColumns(count).greater(indexes(count).repeatRows(lengths.dim(0)));
    }
}
