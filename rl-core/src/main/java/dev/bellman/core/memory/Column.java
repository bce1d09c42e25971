package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Rows of one size outside the heap. It grows a chunk at a time, so no row ever moves. */
final class Column implements AutoCloseable {
    private static final int CHUNK_BYTES = 32 << 20;
    private static final int NARROW_WORDS = 8;

    private final Arena arena = Arena.ofShared();
    private final int rowBytes;
    private final int words;
    private final int shift;
    private final int mask;
    // The same chunks twice: a buffer is quicker for one number, and a segment for copies.
    private ByteBuffer[] buffers = {};
    private MemorySegment[] segments = {};

    /** {@code expectedRows} only keeps the chunks of a small column small. */
    Column(int rowBytes, int expectedRows) {

        this.rowBytes = rowBytes;
        words = rowBytes / Integer.BYTES;
        int chunkRows = Integer.highestOneBit(Math.clamp(CHUNK_BYTES / rowBytes, 1, Math.max(1024, expectedRows)));
        shift = Integer.numberOfTrailingZeros(chunkRows);
        mask = chunkRows - 1;
    }

    /** Makes room for {@code rows} rows. */
    void reserve(int rows) {
        while ((long) segments.length << shift < rows) {
            int chunk = segments.length;
            MemorySegment segment = arena.allocate((long) rowBytes << shift, Long.BYTES);
            buffers = Arrays.copyOf(buffers, chunk + 1);
            segments = Arrays.copyOf(segments, chunk + 1);
            buffers[chunk] = segment.asByteBuffer().order(ByteOrder.nativeOrder());
            segments[chunk] = segment;
        }
    }

    int getInt(int row, int index) {
        return buffers[row >>> shift].getInt(offset(row) + index * Integer.BYTES);
    }

    void setInt(int row, int index, int value) {
        buffers[row >>> shift].putInt(offset(row) + index * Integer.BYTES, value);
    }

    void setFloat(int row, float value) {
        setInt(row, 0, Float.floatToRawIntBits(value));
    }

    double getDouble(int row) {
        return buffers[row >>> shift].getDouble(offset(row));
    }

    void setDouble(int row, double value) {
        buffers[row >>> shift].putDouble(offset(row), value);
    }

    /** The row where it lies. */
    MemorySegment row(int row) {
        return segments[row >>> shift].asSlice(offset(row), rowBytes);
    }

    /** Overwrites a row with the row-sized piece number {@code piece} of {@code source}. */
    void write(int row, Tensor source, int piece) {
        if (isNarrow(source)) {
            for (int i = 0; i < words; i++) {
                setInt(row, i, word(source, piece * words + i));
            }
        } else {
            MemorySegment.copy(
                    segment(source), (long) piece * rowBytes, segments[row >>> shift], offset(row), rowBytes);
        }
    }

    /** Fills {@code target} with these rows, one after another. */
    void read(long[] rows, Tensor target) {
        if (!isNarrow(target)) {
            MemorySegment whole = segment(target);
            for (int piece = 0; piece < rows.length; piece++) {
                int row = (int) rows[piece];
                MemorySegment.copy(segments[row >>> shift], offset(row), whole, (long) piece * rowBytes, rowBytes);
            }
            return;
        }
        for (int i = 0; i < words; i++) {
            for (int piece = 0; piece < rows.length; piece++) {
                int word = getInt((int) rows[piece], i);
                if (target.type() == DataType.INT) {
                    target.ints()[piece * words + i] = word;
                } else {
                    target.floats()[piece * words + i] = Float.intBitsToFloat(word);
                }
            }
        }
    }

    boolean matches(int row, Tensor other, int piece) {
        if (isNarrow(other)) {
            int equal = 0;
            while (equal < words && getInt(row, equal) == word(other, piece * words + equal)) {
                equal++;
            }
            return equal == words;
        }
        long start = (long) piece * rowBytes;
        long offset = offset(row);
        return MemorySegment.mismatch(
                        segments[row >>> shift], offset, offset + rowBytes, segment(other), start, start + rowBytes)
                < 0;
    }

    /** Passes the rows from {@code from} up to {@code to} through {@code state} where they lie, a block for each chunk. */
    void sync(State state, int from, int to) {
        reserve(to);
        int row = from;
        while (row < to) {
            int end = Math.min(to - 1, row | mask) + 1;
            state.sync(
                    Integer.toString(row),
                    segments[row >>> shift]
                            .asSlice(offset(row), (long) (end - row) * rowBytes)
                            .asByteBuffer());
            row = end;
        }
    }

    @Override
    public void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }

    /** A few numbers move faster one by one than through segments, above all before the JIT has compiled those. */
    private boolean isNarrow(Tensor tensor) {
        return words <= NARROW_WORDS && tensor.type() != DataType.BYTE;
    }

    static MemorySegment segment(Tensor tensor) {
        return switch (tensor.type()) {
            case FLOAT -> MemorySegment.ofArray(tensor.floats());
            case INT -> MemorySegment.ofArray(tensor.ints());
            case BYTE -> MemorySegment.ofArray(tensor.bytes());
        };
    }

    private static int word(Tensor tensor, int index) {
        return tensor.type() == DataType.INT ? tensor.ints()[index] : Float.floatToRawIntBits(tensor.floats()[index]);
    }

    private int offset(int row) {
        return (row & mask) * rowBytes;
    }
}
