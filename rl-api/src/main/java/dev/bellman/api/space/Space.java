package dev.bellman.api.space;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.random.RandomGenerator;

/**
 * A set of values, and how one of them lies in a row of a batch. Any space can hold observations.
 *
 * @param <T> the Java type of one value
 */
public sealed interface Space<T> permits ActionSpace, Bytes {
    DataType type();

    /** The shape of one value. */
    Shape shape();

    boolean contains(T value);

    /** A random member: uniform where the space is bounded. */
    T sample(RandomGenerator random);

    /** Copies {@code value} into a row of {@code batch}. Throws {@link IllegalArgumentException} if it cannot lie there. */
    void write(T value, Tensor batch, int row);

    /** A copy of the value in a row of {@code batch}. */
    T read(Tensor batch, int row);

    /** A zeroed tensor for {@code rows} values. */
    default Tensor batch(int rows) {
        return Tensor.zeros(type(), shape().prepend(rows));
    }

    /** A graph input for {@code rows} values. */
    default Node input(String name, int rows) {
        return Node.input(name, type(), shape().prepend(rows));
    }
}
