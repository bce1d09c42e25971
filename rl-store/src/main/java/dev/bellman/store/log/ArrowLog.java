package dev.bellman.store.log;

import dev.bellman.api.InvalidInputException;
import dev.bellman.store.Failures;
import dev.bellman.store.RecordBatches;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A table that grows by record batches and is valid Arrow at every instant: an IPC stream while it is open, an IPC file
 * once it is finished. The schema is padded so that both forms keep the batches in the same place, and each change takes
 * effect with one small last write, which a kill cannot tear. Arrow's file and stream writers cannot append, so only its messages are used.
 */
final class ArrowLog implements Closeable {
    /** Receives a batch's buffers: each column's values, which for text are preceded by its offsets. */
    interface Reader {
        void batch(int rows, List<ByteBuffer> buffers);
    }

    /** Where a record batch lies in its file. {@code metadataBytes} counts the prefix before the message too. */
    private record Extent(long offset, int metadataBytes, long bodyBytes) {
        long end() {
            return offset + metadataBytes + bodyBytes;
        }
    }

    private static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
    private static final int HEADER_BYTES = 1024;
    // A message starts with -1 and its length. A length of 0 ends the stream.
    private static final int PREFIX_BYTES = 8;

    private final List<Field> columns;
    private final FileChannel channel;
    private long end = HEADER_BYTES;

    /** Opens or creates the table, and drops every batch that ends after {@code keepBytes}. */
    ArrowLog(Path path, List<Field> columns, long keepBytes) throws IOException {
        this.columns = columns;
        ByteBuffer header = header(false);
        channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            List<Extent> kept = hasHeader(channel) ? extents(channel, keepBytes) : List.of();
            if (!kept.isEmpty()) {
                end = kept.getLast().end();
            }
            write(header, 0);
            write(prefix(allocate(PREFIX_BYTES), 0), end);
            channel.truncate(end + PREFIX_BYTES);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Reads a table in either form, also while it is being written. */
    static void read(Path path, Reader reader) {
        try (FileChannel channel = FileChannel.open(path)) {
            if (!hasHeader(channel)) {
                throw new InvalidInputException(path + " is damaged, or is not a log that Bellman wrote");
            }
            for (Extent extent : extents(channel, Long.MAX_VALUE)) {
                ByteBuffer bytes = read(channel, extent.offset(), Math.toIntExact(extent.end() - extent.offset()));
                RecordBatch batch = new RecordBatch();
                if (Message.getRootAsMessage(bytes.position(PREFIX_BYTES)).header(batch) == null) {
                    throw new InvalidInputException(path + " is damaged");
                }
                List<ByteBuffer> buffers = new ArrayList<>();
                for (int i = 0; i < batch.buffersLength(); i++) {
                    int length = (int) batch.buffers(i).length();
                    if (length > 0) {
                        int offset =
                                extent.metadataBytes() + (int) batch.buffers(i).offset();
                        buffers.add(bytes.slice(offset, length).order(ByteOrder.LITTLE_ENDIAN));
                    }
                }
                reader.batch((int) batch.length(), buffers);
            }
        } catch (NoSuchFileException e) {
            throw new InvalidInputException(path + " is missing", e);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + path + ": " + Failures.reason(e), e);
        } catch (IndexOutOfBoundsException | BufferUnderflowException | ArithmeticException e) {
            throw new InvalidInputException(path + " is damaged", e);
        }
    }

    /** Whether there is a table at {@code path} that is still a stream. */
    static boolean isUnfinished(Path path) throws IOException {
        if (!Files.isRegularFile(path)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(path)) {
            return hasHeader(channel) && !read(channel, 0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC));
        }
    }

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Appends at least one row, from buffers as a {@link Reader} gets them. */
    void append(int rows, List<ByteBuffer> values) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (WriteChannel out = new WriteChannel(Channels.newChannel(bytes))) {
            RecordBatches.write(out, rows, columns.size(), withBitmaps(values.iterator()));
            ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
        }
        ByteBuffer message = ByteBuffer.wrap(bytes.toByteArray());
        int rest = message.capacity() - PREFIX_BYTES;
        // The old end of the stream stands until the batch and the new end lie behind it.
        write(message.slice(PREFIX_BYTES, rest), end + PREFIX_BYTES);
        write(message.slice(0, PREFIX_BYTES), end);
        end += rest;
    }

    /** Forces the batches to disk, and returns the number of bytes that keeps them all. */
    long force() throws IOException {
        channel.force(false);
        return end;
    }

    /** Turns the stream into a file. */
    void finish() throws IOException {
        List<ArrowBlock> blocks = extents(channel, end).stream()
                .map(batch -> new ArrowBlock(batch.offset(), batch.metadataBytes(), batch.bodyBytes()))
                .toList();
        ByteBuffer footer = WriteChannel.serialize(new ArrowFooter(new Schema(columns), List.of(), blocks));
        int footerBytes = footer.remaining();
        ByteBuffer tail = allocate(footerBytes + Integer.BYTES + MAGIC.length);
        write(tail.put(footer).putInt(footerBytes).put(MAGIC), end + PREFIX_BYTES);
        write(header(true), 0);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private List<ByteBuffer> withBitmaps(Iterator<ByteBuffer> values) {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (Field column : columns) {
            // Without nulls, the validity bitmap is empty.
            buffers.add(allocate(0));
            for (int i = column.getType() instanceof ArrowType.Utf8 ? 2 : 1; i > 0; i--) {
                buffers.add(values.next());
            }
        }
        return buffers;
    }

    private ByteBuffer header(boolean finished) {
        ByteBuffer header = allocate(HEADER_BYTES);
        if (finished) {
            header.put(MAGIC).position(PREFIX_BYTES);
        }
        return prefix(header, header.remaining() - PREFIX_BYTES)
                .put(MessageSerializer.serializeMetadata(new Schema(columns), IpcOption.DEFAULT));
    }

    private static boolean hasHeader(FileChannel channel) throws IOException {
        if (channel.size() < HEADER_BYTES) {
            return false;
        }
        ByteBuffer start = read(channel, 0, 2 * PREFIX_BYTES);
        int at = start.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC)) ? PREFIX_BYTES : 0;
        return start.getInt(at) == -1 && start.getInt(at + Integer.BYTES) == HEADER_BYTES - at - PREFIX_BYTES;
    }

    /** The whole batches that end within {@code limit}. What a power cut left behind them is ignored. */
    private static List<Extent> extents(FileChannel channel, long limit) throws IOException {
        long size = Math.min(limit, channel.size());
        List<Extent> extents = new ArrayList<>();
        long offset = HEADER_BYTES;
        while (offset + PREFIX_BYTES <= size) {
            ByteBuffer prefix = read(channel, offset, PREFIX_BYTES);
            int length = prefix.getInt(Integer.BYTES);
            if (prefix.getInt(0) != -1
                    || length <= 0
                    || length > HEADER_BYTES
                    || offset + PREFIX_BYTES + length > size) {
                break;
            }
            long bodyBytes = bodyBytes(read(channel, offset + PREFIX_BYTES, length));
            Extent extent = new Extent(offset, PREFIX_BYTES + length, bodyBytes);
            if (bodyBytes <= 0 || bodyBytes > size || extent.end() > size) {
                break;
            }
            extents.add(extent);
            offset = extent.end();
        }
        return extents;
    }

    /** The length of a message's body, or 0 if the message is damaged. */
    private static long bodyBytes(ByteBuffer message) {
        try {
            return Message.getRootAsMessage(message).bodyLength();
        } catch (IndexOutOfBoundsException _) {
            return 0;
        }
    }

    private static ByteBuffer prefix(ByteBuffer buffer, int messageBytes) {
        return buffer.putInt(-1).putInt(messageBytes);
    }

    private static ByteBuffer read(FileChannel channel, long offset, int length) throws IOException {
        ByteBuffer bytes = allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, offset + bytes.position()) < 0) {
                throw new IOException("it ends too soon");
            }
        }
        return bytes.flip();
    }

    private void write(ByteBuffer whole, long offset) throws IOException {
        whole.clear();
        while (whole.hasRemaining()) {
            channel.write(whole, offset + whole.position());
        }
    }
}
