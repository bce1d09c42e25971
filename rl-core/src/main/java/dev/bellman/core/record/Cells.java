package dev.bellman.core.record;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.UnsignedLong;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of the present batch as values of a space, whichever numeric type and kind of list its writer chose.
 * A cell that is no such value is an {@link IllegalArgumentException} that says why.
 */
final class Cells {
    private final FieldVector column;
    // The numbers of the cell last located are those of items from start up to end.
    private FieldVector items;
    private int start;
    private int end;
    private final boolean itemsMayBeMissing;

    Cells(FieldVector column) {
        this.column = column;
        items = column;
        while (items.getField().getDictionary() == null && isList(items)) {
            items = items.getChildrenFromFields().getFirst();
        }
        itemsMayBeMissing = items.getNullCount() > 0;
        if (items.getField().getDictionary() != null) {
            throw refusal("is dictionary-encoded; store its values plainly");
        }
        if (!(items instanceof BaseIntVector
                || items instanceof FloatingPointVector
                || items instanceof BitVector
                || isBinary(column))) {
            throw refusal("holds " + items.getField().getType() + ", not numbers");
        }
    }

    /** Refuses flat cells whose metadata says that their numbers lie in another order than those of {@code shape}. */
    void requireLayout(Shape shape) {
        Map<String, String> metadata = column.getField().getMetadata();
        JsonNode tensor = json(metadata.get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA));
        List<Integer> order =
                tensor.path("permutation").valueStream().map(JsonNode::asInt).toList();
        if (!Comparators.isInOrder(order, Comparator.naturalOrder())) {
            throw refusal(
                    "holds tensors with permuted axes; store them in row-major order, as NumPy's ascontiguousarray does");
        }
        JsonNode stated = tensor.has("shape") ? tensor.get("shape") : json(metadata.get(RecordingColumns.SHAPE_KEY));
        int[] found = stated.valueStream()
                .mapToInt(JsonNode::asInt)
                .filter(dim -> dim > 1)
                .toArray();
        int[] needed = Arrays.stream(shape.dims()).filter(dim -> dim > 1).toArray();
        if (found.length > 1 && needed.length > 1 && !Arrays.equals(found, needed)) {
            throw refusal("holds arrays of the shape " + stated + " where " + shape + " is needed");
        }
    }

    Object value(int row, Space<?> space) {
        return switch (space) {
            case Discrete discrete -> whole(number(row), discrete.count() - 1);
            case Box box -> floats(row, box.shape());
            case Bytes bytes -> bytes(row, bytes.shape());
            case RecordSpace<?> record -> record(row, record);
        };
    }

    double number(int row) {
        locate(row, Shape.SCALAR);
        return item(start);
    }

    boolean flag(int row) {
        return whole(number(row), 1) == 1;
    }

    byte[] bytes(int row, Shape shape) {
        if (isBinary(column)) {
            requirePresent(column, row);
            byte[] bytes = (byte[]) column.getObject(row);
            requireCount(bytes.length, shape.size(), shape);
            return bytes;
        }
        locate(row, shape);
        byte[] bytes = new byte[shape.size()];
        if (items instanceof UInt1Vector && !itemsMayBeMissing) {
            items.getDataBuffer().getBytes(start, bytes);
        } else {
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) whole(item(start + i), 255);
            }
        }
        return bytes;
    }

    IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException("the column " + column.getName() + " " + problem);
    }

    private Object record(int row, RecordSpace<?> space) {
        Tensor packed = Tensor.ofFloats(space.shape().prepend(1), floats(row, space.shape()));
        try {
            return space.read(packed, 0);
        } catch (IndexOutOfBoundsException _) {
            throw refusal("holds a category or a length that " + space + " does not have");
        }
    }

    private float[] floats(int row, Shape shape) {
        locate(row, shape);
        float[] floats = new float[shape.size()];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) item(start + i);
        }
        return floats;
    }

    /** A cell may be flat, or nested axis by axis. */
    private void locate(int row, Shape shape) {
        start = row;
        end = row + 1;
        int expected = 1;
        int axis = 0;
        for (FieldVector level = column; isList(level); axis++) {
            for (int i = start; i < end; i++) {
                requirePresent(level, i);
            }
            FieldVector inner = level.getChildrenFromFields().getFirst();
            int count = isList(inner) && axis < shape.rank() ? shape.dim(axis) : shape.size() / expected;
            for (int i = start; i < end; i++) {
                requireCount(offset(level, i + 1) - offset(level, i), count, shape);
            }
            start = offset(level, start);
            end = offset(level, end);
            expected *= count;
            level = inner;
        }
        requireCount(end - start, shape.size(), shape);
    }

    private double item(int index) {
        if (itemsMayBeMissing) {
            requirePresent(items, index);
        }
        double value =
                switch (items) {
                    case FloatingPointVector floats -> floats.getValueAsDouble(index);
                    // Unlike the narrower unsigned types, this one gives its values as signed.
                    case UInt8Vector unsigned ->
                        UnsignedLong.fromLongBits(unsigned.get(index)).doubleValue();
                    case BaseIntVector integers -> (double) integers.getValueAsLong(index);
                    case BitVector flags -> flags.get(index);
                    default -> throw refusal("holds binary data, not numbers");
                };
        if (!Float.isFinite((float) value)) {
            throw refusal("holds " + value + ", which is not a finite 32-bit float");
        }
        return value;
    }

    private int whole(double value, int most) {
        if (value != Math.rint(value) || value < 0 || value > most) {
            throw refusal(
                    "holds " + BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                            + ", not a whole number from 0 to " + most);
        }
        return (int) value;
    }

    private void requirePresent(FieldVector vector, int index) {
        if (vector.isNull(index)) {
            throw refusal("has a missing value");
        }
    }

    private void requireCount(int found, int expected, Shape shape) {
        if (found != expected) {
            throw refusal("has " + found + " values where "
                    + (shape.rank() == 0 ? "one number is needed" : "the shape " + shape + " needs " + expected));
        }
    }

    private static JsonNode json(@Nullable String text) {
        try {
            return text == null ? MissingNode.getInstance() : Json.parse(text);
        } catch (IOException _) {
            // Other writers may mean anything by the same key.
            return MissingNode.getInstance();
        }
    }

    /** Where list number {@code index} starts among its items; for one past the last list, where that ends. */
    private static int offset(FieldVector list, int index) {
        return list instanceof LargeListVector large
                ? Math.toIntExact(large.getElementStartIndex(index))
                : ((BaseListVector) list).getElementStartIndex(index);
    }

    private static boolean isList(FieldVector vector) {
        ArrowType type = vector.getField().getType();
        return type instanceof ArrowType.List
                || type instanceof ArrowType.LargeList
                || type instanceof ArrowType.FixedSizeList;
    }

    private static boolean isBinary(FieldVector vector) {
        ArrowType type = vector.getField().getType();
        return type instanceof ArrowType.Binary
                || type instanceof ArrowType.LargeBinary
                || type instanceof ArrowType.FixedSizeBinary;
    }
}
