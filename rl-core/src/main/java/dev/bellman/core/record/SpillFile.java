package dev.bellman.core.record;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Rows of some tensors, kept in a temporary file that has no name once it is open, so that their number is not bound by the heap. They are
 * appended, and after {@link #seal} read in any order through the operating system's cache.
 */
final class SpillFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 20;

    private final List<Tensor> columns;
    private final long[] offsets;
    private final long rowBytes;
    private final FileChannel channel;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment buffer;
    private MemorySegment mapped = MemorySegment.NULL;
    private long buffered;
    private long rows;

    /** {@link #append} takes the first row of each of these. */
    SpillFile(List<Tensor> columns) {
        this.columns = columns;
        offsets = new long[columns.size() + 1];
        for (int i = 0; i < columns.size(); i++) {
            offsets[i + 1] = offsets[i]
                    + (long) columns.get(i).rowSize() * columns.get(i).type().bytes();
        }
        rowBytes = offsets[columns.size()];
        buffer = arena.allocate(Math.max(1, BUFFER_BYTES / rowBytes) * rowBytes);
        try {
            channel = FileChannel.open(
                    Files.createTempFile("bellman-log", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long size() {
        return rows;
    }

    void append() {
        if (rows++ == Integer.MAX_VALUE) {
            throw new InvalidInputException("A log may have at most " + Integer.MAX_VALUE + " rows");
        }
        for (int i = 0; i < columns.size(); i++) {
            Tensor column = columns.get(i);
            MemorySegment.copy(segment(column), 0, buffer, buffered + offsets[i], offsets[i + 1] - offsets[i]);
        }
        buffered += rowBytes;
        if (buffered == buffer.byteSize()) {
            flush();
        }
    }

    /** Ends appending. */
    void seal() {
        flush();
        try {
            mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, rows * rowBytes, arena);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Copies one column of a row into a row of {@code target}. */
    void read(long row, int column, Tensor target, int targetRow) {
        long from = row * rowBytes + offsets[column];
        int size = target.rowSize();
        switch (target.type()) {
            case FLOAT ->
                MemorySegment.copy(
                        mapped, ValueLayout.JAVA_FLOAT_UNALIGNED, from, target.floats(), targetRow * size, size);
            case INT ->
                MemorySegment.copy(mapped, ValueLayout.JAVA_INT_UNALIGNED, from, target.ints(), targetRow * size, size);
            case BYTE ->
                MemorySegment.copy(mapped, ValueLayout.JAVA_BYTE, from, target.bytes(), targetRow * size, size);
        }
    }

    /** Copies a row back into the tensors that it was appended from. */
    void read(long row) {
        for (int i = 0; i < columns.size(); i++) {
            read(row, i, columns.get(i), 0);
        }
    }

    /** One of the integers in the first column. */
    int getInt(long row, int index) {
        return mapped.get(ValueLayout.JAVA_INT_UNALIGNED, row * rowBytes + (long) index * Integer.BYTES);
    }

    void setInt(long row, int index, int value) {
        mapped.set(ValueLayout.JAVA_INT_UNALIGNED, row * rowBytes + (long) index * Integer.BYTES, value);
    }

    /** A checksum of all rows, once they are sealed. */
    long checksum() {
        CRC32C sum = new CRC32C();
        for (long start = 0; start < mapped.byteSize(); start += BUFFER_BYTES) {
            sum.update(mapped.asSlice(start, Math.min(BUFFER_BYTES, mapped.byteSize() - start))
                    .toArray(ValueLayout.JAVA_BYTE));
        }
        return sum.getValue();
    }

    @Override
    public void close() {
        try (channel) {
            arena.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void flush() {
        ByteBuffer bytes = buffer.asSlice(0, buffered).asByteBuffer();
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        buffered = 0;
    }

    private static MemorySegment segment(Tensor tensor) {
        return switch (tensor.type()) {
            case FLOAT -> MemorySegment.ofArray(tensor.floats());
            case INT -> MemorySegment.ofArray(tensor.ints());
            case BYTE -> MemorySegment.ofArray(tensor.bytes());
        };
    }

    private static BellmanException failure(IOException cause) {
        return new BellmanException(
                "Cannot keep the log's rows in " + System.getProperty("java.io.tmpdir") + ": " + Failures.reason(cause)
                        + ". Name another folder with -Djava.io.tmpdir in JAVA_OPTS.",
                cause);
    }
}
