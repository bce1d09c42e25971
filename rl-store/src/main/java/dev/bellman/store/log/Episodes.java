package dev.bellman.store.log;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;

/** The table {@code episodes.arrow}, and a batch of its rows. */
public final class Episodes {
    /** Receives episodes in the order in which they ended. */
    @FunctionalInterface
    public interface Visitor {
        void episode(long step, int copy, double episodeReturn, int length, boolean truncated);
    }

    static final String FILE = "episodes.arrow";

    private static final int CAPACITY = 1 << 14;

    private final long[] steps = new long[CAPACITY];
    private final int[] copies = new int[CAPACITY];
    private final double[] returns = new double[CAPACITY];
    private final int[] lengths = new int[CAPACITY];
    private final BitSet truncations = new BitSet(CAPACITY);
    private int rows;

    Episodes() {}

    /** Not a constant, so that reading a log does not start Arrow. */
    static List<Field> columns() {
        return List.of(
                Field.notNullable("step", MinorType.BIGINT.getType()),
                Field.notNullable("copy", MinorType.INT.getType()),
                Field.notNullable("return", MinorType.FLOAT8.getType()),
                Field.notNullable("length", MinorType.INT.getType()),
                Field.notNullable("truncated", MinorType.BIT.getType()));
    }

    /** Visits every episode that a run has logged, whether it is finished, running or was killed. */
    public static void read(Path runFolder, Visitor visitor) {
        ArrowLog.read(runFolder.resolve(FILE), (rows, buffers) -> {
            ByteBuffer steps = buffers.get(0);
            ByteBuffer copies = buffers.get(1);
            ByteBuffer returns = buffers.get(2);
            ByteBuffer lengths = buffers.get(3);
            BitSet truncations = BitSet.valueOf(buffers.get(4));
            for (int row = 0; row < rows; row++) {
                visitor.episode(
                        steps.getLong(), copies.getInt(), returns.getDouble(), lengths.getInt(), truncations.get(row));
            }
        });
    }

    /** Adds a row, and returns whether the batch is now full. */
    boolean add(long step, int copy, double episodeReturn, int length, boolean truncated) {
        steps[rows] = step;
        copies[rows] = copy;
        returns[rows] = episodeReturn;
        lengths[rows] = length;
        truncations.set(rows, truncated);
        return ++rows == CAPACITY;
    }

    int rows() {
        return rows;
    }

    /** Empties the batch into new buffers. */
    List<ByteBuffer> drain() {
        List<ByteBuffer> buffers = List.of(
                ArrowLog.allocate(rows * Long.BYTES),
                ArrowLog.allocate(rows * Integer.BYTES),
                ArrowLog.allocate(rows * Double.BYTES),
                ArrowLog.allocate(rows * Integer.BYTES),
                ByteBuffer.wrap(Arrays.copyOf(truncations.toByteArray(), Math.ceilDiv(rows, Byte.SIZE))));
        buffers.get(0).asLongBuffer().put(steps, 0, rows);
        buffers.get(1).asIntBuffer().put(copies, 0, rows);
        buffers.get(2).asDoubleBuffer().put(returns, 0, rows);
        buffers.get(3).asIntBuffer().put(lengths, 0, rows);
        truncations.clear();
        rows = 0;
        return buffers;
    }
}
