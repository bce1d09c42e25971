package dev.bellman.api.space;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A set of values, and how one of them lies in a row of a batch. Any space can hold observations.
 *
 * @param <T> the Java type of one value
 */
public sealed interface Space<T> permits ActionSpace, Bytes {
    /**
     * One number of a row, for people.
     *
     * @param index where it lies in the row
     * @param labels what each of its values 0, 1, 2... means, if it is an enum or a boolean
     * @param whole whether it takes whole values only
     */
    record Element(String name, int index, List<String> labels, boolean whole) {}

    /**
     * The space of a record of numbers, booleans, enums, arrays and lists with a {@link Size}, and nested records. Throws
     * {@link dev.bellman.api.InvalidInputException} with the path of a component that cannot be used.
     */
    static <T extends Record> RecordSpace<T> of(Class<T> type) {
        return RecordSpace.of(type);
    }

    /** The same kind of space with no record class, for a program that learns its shape at run time. {@link Field} says what its maps hold. */
    static RecordSpace<Map<String, Object>> of(List<Field> fields) {
        return RecordSpace.of(fields);
    }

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

    /** The numbers of a row. Of a record's list, they are its length and those of its first element; its images are left out. */
    default List<Element> elements() {
        return IntStream.range(0, shape().size())
                .mapToObj(i -> new Element(Integer.toString(i), i, List.of(), type() != DataType.FLOAT))
                .toList();
    }

    /** A zeroed tensor for {@code rows} values. */
    default Tensor batch(int rows) {
        return Tensor.zeros(type(), shape().prepend(rows));
    }

    /** A graph input for {@code rows} values. */
    default Node input(String name, int rows) {
        return Node.input(name, type(), shape().prepend(rows));
    }
}
