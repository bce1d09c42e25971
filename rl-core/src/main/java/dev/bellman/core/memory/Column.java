package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** Rows of one size in Arrow buffers. It grows a chunk at a time, so no row ever moves. */
final class Column implements AutoCloseable {
    private static final int CHUNK_BYTES = 32 << 20;
    private static final int NARROW_WORDS = 8;

    private final BufferAllocator allocator;
    private final int rowBytes;
    private final int words;
    private final int shift;
    private final int mask;
    private final List<ArrowBuf> buffers = new ArrayList<>();
    // An ArrowBuf's own checks cost more than the access. A masked row always lies within its chunk.
    private long[] addresses = {};
    private MemorySegment[] segments = {};

    /** {@code expectedRows} only keeps the chunks of a small column small. */
    Column(BufferAllocator allocator, int rowBytes, int expectedRows) {
        this.allocator = allocator;
        this.rowBytes = rowBytes;
        words = rowBytes / Integer.BYTES;
        int chunkRows = Integer.highestOneBit(Math.clamp(CHUNK_BYTES / rowBytes, 1, Math.max(1024, expectedRows)));
        shift = Integer.numberOfTrailingZeros(chunkRows);
        mask = chunkRows - 1;
    }

    /** Makes room for {@code rows} rows. New ones hold garbage, and take no resident memory until they are written. */
    void reserve(int rows) {
        while ((long) addresses.length << shift < rows) {
            int chunk = addresses.length;
            int bytes = rowBytes << shift;
            buffers.add(allocator.buffer(bytes));
            addresses = Arrays.copyOf(addresses, chunk + 1);
            segments = Arrays.copyOf(segments, chunk + 1);
            addresses[chunk] = buffers.getLast().memoryAddress();
            segments[chunk] = MemorySegment.ofBuffer(buffers.getLast().nioBuffer(0, bytes));
        }
    }

    int getInt(int row, int index) {
        return MemoryUtil.getInt(address(row) + (long) index * Integer.BYTES);
    }

    void setInt(int row, int index, int value) {
        MemoryUtil.putInt(address(row) + (long) index * Integer.BYTES, value);
    }

    void setFloat(int row, float value) {
        setInt(row, 0, Float.floatToRawIntBits(value));
    }

    double getDouble(int row) {
        return Double.longBitsToDouble(MemoryUtil.getLong(address(row)));
    }

    void setDouble(int row, double value) {
        MemoryUtil.putLong(address(row), Double.doubleToRawLongBits(value));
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
        buffers.forEach(ArrowBuf::close);
        buffers.clear();
        // A late call then throws rather than touches freed memory.
        addresses = new long[0];
        segments = new MemorySegment[0];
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

    private long address(int row) {
        return addresses[row >>> shift] + offset(row);
    }

    private long offset(int row) {
        return (long) (row & mask) * rowBytes;
    }
}
