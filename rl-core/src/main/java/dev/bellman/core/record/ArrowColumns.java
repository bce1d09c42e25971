package dev.bellman.core.record;

import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.table.ArrowTable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** A {@link Batch}'s columns as Arrow's, whatever they mean. A tensor with more than a number in a row is a list of fixed size. */
final class ArrowColumns {
    private ArrowColumns() {}

    static Schema schema(Batch batch) {
        return new Schema(batch.names().stream()
                .map(name -> field(name, batch.column(name)))
                .toList());
    }

    /** Makes room for so many rows, and drops those that the vectors held. */
    static void allocate(VectorSchemaRoot root, int rows) {
        for (FieldVector vector : root.getFieldVectors()) {
            vector.setInitialCapacity(rows);
            vector.allocateNew();
            // Bytes are copied in bulk, which does not mark them as present.
            if (vector instanceof FixedSizeListVector list
                    && list.getDataVector() instanceof BaseFixedWidthVector items) {
                items.getValidityBuffer().setOne(0L, items.getValidityBuffer().capacity());
            }
        }
    }

    /** Copies the first row of {@code batch} into a row of the vectors of its {@link #schema}. */
    static void put(Batch batch, VectorSchemaRoot root, int row) {
        for (FieldVector vector : root.getFieldVectors()) {
            String name = vector.getName();
            switch (vector) {
                case Float8Vector doubles -> doubles.set(row, batch.doubles(name)[0]);
                case BitVector flags -> flags.set(row, batch.flags(name)[0] ? 1 : 0);
                case FixedSizeListVector list -> {
                    list.setNotNull(row);
                    put(batch.tensor(name), list.getDataVector(), row);
                }
                default -> put(batch.tensor(name), vector, row);
            }
        }
    }

    private static void put(Tensor tensor, FieldVector items, int row) {
        int size = tensor.rowSize();
        switch (items) {
            case Float4Vector floats ->
                IntStream.range(0, size).forEach(i -> floats.set(row * size + i, tensor.floats()[i]));
            case IntVector ints -> IntStream.range(0, size).forEach(i -> ints.set(row * size + i, tensor.ints()[i]));
            default -> items.getDataBuffer().setBytes((long) row * size, tensor.bytes(), 0, size);
        }
    }

    private static Field field(String name, Object column) {
        if (!(column instanceof Tensor tensor)) {
            return Field.notNullable(name, (column instanceof boolean[] ? MinorType.BIT : MinorType.FLOAT8).getType());
        }
        ArrowType item =
                switch (tensor.type()) {
                    case FLOAT -> MinorType.FLOAT4.getType();
                    case INT -> MinorType.INT.getType();
                    case BYTE -> MinorType.UINT1.getType();
                };
        if (tensor.shape().rank() == 1) {
            return Field.notNullable(name, item);
        }
        Map<String, String> metadata =
                Map.of(ArrowTable.SHAPE_KEY, tensor.shape().without(0).toString());
        return new Field(
                name,
                new FieldType(false, new ArrowType.FixedSizeList(tensor.rowSize()), null, metadata),
                List.of(Field.notNullable("item", item)));
    }
}
