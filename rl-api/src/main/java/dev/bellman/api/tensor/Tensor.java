package dev.bellman.api.tensor;

/**
 * A mutable, row-major array with a type and a shape. It shares its array with whoever made it or asks for it. In a batch,
 * the first axis counts the rows.
 */
public final class Tensor {
    private static final int SHORT_ROW = 8;

    private final DataType type;
    private final Shape shape;
    private final Object array;

    private final int rowSize;

    private Tensor(DataType type, Shape shape, Object array, int length) {
        if (length != shape.size()) {
            throw new IllegalArgumentException(
                    "The shape " + shape + " needs " + shape.size() + " values, not " + length);
        }
        this.type = type;
        this.shape = shape;
        this.array = array;

        this.rowSize = shape.rank() == 0 ? 1 : shape.size() / shape.dim(0);
    }

    public static Tensor zeros(DataType type, Shape shape) {
        return switch (type) {
            case FLOAT -> ofFloats(shape, new float[shape.size()]);
            case INT -> ofInts(shape, new int[shape.size()]);
            case BYTE -> ofBytes(shape, new byte[shape.size()]);
        };
    }

    public static Tensor scalar(double value) {
        return ofFloats(Shape.SCALAR, (float) value);
    }

    public static Tensor ofFloats(Shape shape, float... values) {
        return new Tensor(DataType.FLOAT, shape, values, values.length);
    }

    public static Tensor ofInts(Shape shape, int... values) {
        return new Tensor(DataType.INT, shape, values, values.length);
    }

    public static Tensor ofBytes(Shape shape, byte... values) {
        return new Tensor(DataType.BYTE, shape, values, values.length);
    }

    public DataType type() {
        return type;
    }

    public Shape shape() {
        return shape;
    }

    /** The number of elements in one row. */
    public int rowSize() {
        return rowSize;
    }

    public float[] floats() {
        return (float[]) array;
    }

    public int[] ints() {
        return (int[]) array;
    }

    public byte[] bytes() {
        return (byte[]) array;
    }

    /** The same array in another shape of the same size. */
    public Tensor reshape(Shape other) {
        return new Tensor(type, other, array, shape.size());
    }

    /** The element at a row-major index, whatever the type. */
    public double get(int index) {
        return switch (type) {
            case FLOAT -> floats()[index];
            case INT -> ints()[index];
            case BYTE -> Byte.toUnsignedInt(bytes()[index]);
        };
    }

    /** Overwrites {@code count} rows, from {@code row} on, with those of {@code source} from {@code sourceRow} on. */
    public void setRows(int row, Tensor source, int sourceRow, int count) {
        System.arraycopy(source.array, sourceRow * rowSize, array, row * rowSize, count * rowSize);
    }

    /** Overwrites one row with a row of {@code source}. */
    public void setRow(int row, Tensor source, int sourceRow) {
        if (rowSize == 1 && array instanceof int[] indexes) {
            // A block copy of one index would take a tenth of a tabular step.
            indexes[row] = source.ints()[sourceRow];
        } else if (rowSize == 1 && array instanceof float[] numbers) {
            numbers[row] = source.floats()[sourceRow];
        } else {
            setRows(row, source, sourceRow, 1);
        }
    }

    /** Overwrites each row i with the row {@code sourceRows[i]} of {@code source}. */
    public void gatherRows(Tensor source, int[] sourceRows) {
        // A plain loop lets the processor wait for many scattered rows at once, which block copies do not.
        if (rowSize <= SHORT_ROW && array instanceof float[] numbers) {
            float[] from = source.floats();
            for (int column = 0; column < rowSize; column++) {
                for (int row = 0; row < sourceRows.length; row++) {
                    numbers[row * rowSize + column] = from[sourceRows[row] * rowSize + column];
                }
            }
        } else if (rowSize == 1 && array instanceof int[] indexes) {
            int[] from = source.ints();
            for (int row = 0; row < sourceRows.length; row++) {
                indexes[row] = from[sourceRows[row]];
            }
        } else {
            for (int row = 0; row < sourceRows.length; row++) {
                setRows(row, source, sourceRows[row], 1);
            }
        }
    }

    /** Overwrites every element with those of {@code source}, which has the same type and size. */
    public void set(Tensor source) {
        System.arraycopy(source.array, 0, array, 0, shape.size());
    }

    public Tensor copy() {
        Tensor copy = zeros(type, shape);
        copy.set(this);
        return copy;
    }

    @Override
    public String toString() {
        return type + shape.toString();
    }
}
