package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Rows of one size in Arrow buffers. It grows a chunk at a time, so no row ever moves. */
final class Column implements AutoCloseable {
    private static final int CHUNK_BYTES = 32 << 20;

    private final BufferAllocator allocator;
    private final int rowBytes;
    private final int shift;
    private final int mask;
    private ArrowBuf[] buffers = {};
    private MemorySegment[] segments = {};

    /** {@code expectedRows} only keeps the chunks of a small column small. */
    Column(BufferAllocator allocator, int rowBytes, int expectedRows) {
        this.allocator = allocator;
        this.rowBytes = rowBytes;
        int chunkRows = Integer.highestOneBit(Math.clamp(CHUNK_BYTES / rowBytes, 1, Math.max(1024, expectedRows)));
        shift = Integer.numberOfTrailingZeros(chunkRows);
        mask = chunkRows - 1;
    }

    /** Makes room for {@code rows} rows. New ones hold garbage, and take no resident memory until they are written. */
    void reserve(int rows) {
        while ((long) buffers.length << shift < rows) {
            int chunk = buffers.length;
            int bytes = rowBytes << shift;
            ArrowBuf buffer = allocator.buffer(bytes);
            buffers = Arrays.copyOf(buffers, chunk + 1);
            segments = Arrays.copyOf(segments, chunk + 1);
            buffers[chunk] = buffer;
            segments[chunk] = MemorySegment.ofBuffer(buffer.nioBuffer(0, bytes));
        }
    }

    int getInt(int row, int index) {
        return buffers[row >>> shift].getInt(offset(row) + (long) index * Integer.BYTES);
    }

    void setInt(int row, int index, int value) {
        buffers[row >>> shift].setInt(offset(row) + (long) index * Integer.BYTES, value);
    }

    float getFloat(int row) {
        return buffers[row >>> shift].getFloat(offset(row));
    }

    void setFloat(int row, float value) {
        buffers[row >>> shift].setFloat(offset(row), value);
    }

    double getDouble(int row) {
        return buffers[row >>> shift].getDouble(offset(row));
    }

    void setDouble(int row, double value) {
        buffers[row >>> shift].setDouble(offset(row), value);
    }

    /** Overwrites a row with the row-sized piece number {@code piece} of {@code source}. */
    void write(int row, Tensor source, int piece) {
        MemorySegment.copy(source.segment(), (long) piece * rowBytes, segments[row >>> shift], offset(row), rowBytes);
    }

    void read(int row, Tensor target, int piece) {
        MemorySegment.copy(segments[row >>> shift], offset(row), target.segment(), (long) piece * rowBytes, rowBytes);
    }

    boolean matches(int row, Tensor other, int piece) {
        long start = (long) piece * rowBytes;
        long offset = offset(row);
        return MemorySegment.mismatch(
                        segments[row >>> shift], offset, offset + rowBytes, other.segment(), start, start + rowBytes)
                < 0;
    }

    /** Passes the rows from {@code from} up to {@code to} through {@code state} where they lie, a block for each chunk. */
    void sync(State state, int from, int to) {
        reserve(to);
        int row = from;
        while (row < to) {
            int end = Math.min(to - 1, row | mask) + 1;
            state.sync(
                    Integer.toString(row), segments[row >>> shift].asSlice(offset(row), (long) (end - row) * rowBytes));
            row = end;
        }
    }

    @Override
    public void close() {
        for (ArrowBuf buffer : buffers) {
            buffer.close();
        }
        // A late call then throws rather than touches freed memory.
        buffers = new ArrowBuf[0];
        segments = new MemorySegment[0];
    }

    private long offset(int row) {
        return (long) (row & mask) * rowBytes;
    }
}
