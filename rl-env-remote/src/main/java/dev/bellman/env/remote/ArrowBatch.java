package dev.bellman.env.remote;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.bellman.api.BellmanException;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * An Arrow IPC record batch, read and written in place. Its metadata depends only on the number of rows, so one message is filled
 * and sent again and again, which Arrow's own vectors would rebuild each time.
 */
final class ArrowBatch {
    private static final int CONTINUATION = -1;
    private static final int PREFIX_BYTES = 8;

    /** A list's validity, its numbers' validity, and its numbers. */
    private static final int BUFFERS_PER_COLUMN = 3;

    private final ByteBuffer bytes;
    private final int rows;
    private final int[] starts;
    private final int[] rowBytes;

    private ArrowBatch(List<WireColumn> columns, ByteBuffer bytes, int start) {
        this.bytes = bytes;
        starts = new int[columns.size()];
        rowBytes = new int[columns.size()];
        int body = Math.addExact(start + PREFIX_BYTES, bytes.getInt(start + Integer.BYTES));
        RecordBatch batch = new RecordBatch();
        Message message = Message.getRootAsMessage(bytes.duplicate().position(start + PREFIX_BYTES));
        require(message.headerType() == MessageHeader.RecordBatch && message.header(batch) != null);
        require(batch.buffersLength() == BUFFERS_PER_COLUMN * starts.length && batch.compression() == null);
        rows = Math.toIntExact(batch.length());
        for (int column = 0; column < starts.length; column++) {
            rowBytes[column] = columns.get(column).rowBytes();
            starts[column] = Math.toIntExact(
                    body + batch.buffers(BUFFERS_PER_COLUMN * column + 2).offset());
            Objects.checkFromIndexSize(starts[column], (long) rows * rowBytes[column], bytes.limit());
        }
    }

    /** A received batch. */
    static ArrowBatch read(List<WireColumn> columns, ByteBuffer content) {
        try {
            return new ArrowBatch(columns, content, 0);
        } catch (RuntimeException e) {
            throw new BellmanException("a worker's message is not the Arrow batch that was due", e);
        }
    }

    /** A batch of zeros, inside a whole {@link #message} of that kind. */
    static ArrowBatch allocate(int kind, List<WireColumn> columns, int rows) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        // FlatBuffers are built back to front.
        RecordBatch.startNodesVector(builder, 2 * columns.size());
        for (WireColumn column : columns.reversed()) {
            FieldNode.createFieldNode(builder, (long) rows * column.width(), 0);
            FieldNode.createFieldNode(builder, rows, 0);
        }
        int nodes = builder.endVector();
        long body = columns.stream()
                .mapToLong(column -> padded((long) rows * column.rowBytes()))
                .sum();
        long offset = body;
        RecordBatch.startBuffersVector(builder, BUFFERS_PER_COLUMN * columns.size());
        for (WireColumn column : columns.reversed()) {
            long length = (long) rows * column.rowBytes();
            offset -= padded(length);
            Buffer.createBuffer(builder, offset, length);
            Buffer.createBuffer(builder, offset, 0);
            Buffer.createBuffer(builder, offset, 0);
        }
        int header = RecordBatch.createRecordBatch(builder, rows, nodes, builder.endVector(), 0, 0);
        builder.finish(Message.createMessage(builder, MetadataVersion.V5, MessageHeader.RecordBatch, header, body, 0));
        byte[] metadata = builder.sizedByteArray();
        int length = (int) padded(metadata.length);
        ByteBuffer message = Channel.newMessage(kind, PREFIX_BYTES + length + body);
        return new ArrowBatch(
                columns, message.putInt(CONTINUATION).putInt(length).put(metadata), Channel.HEADER_BYTES);
    }

    ByteBuffer message() {
        return bytes;
    }

    int rows() {
        return rows;
    }

    /** The bytes of one row of one column. */
    ByteBuffer cell(int column, int row) {
        return bytes.slice(starts[column] + row * rowBytes[column], rowBytes[column])
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Fills a cell from a row of a {@link Batch}'s column. */
    void write(int column, int row, Object source, int sourceRow) {
        int at = starts[column] + row * rowBytes[column];
        switch (source) {
            case double[] numbers -> bytes.putDouble(at, numbers[sourceRow]);
            case boolean[] flags -> bytes.put(at, (byte) (flags[sourceRow] ? 1 : 0));
            default -> {
                Tensor tensor = (Tensor) source;
                int size = tensor.rowSize();
                switch (tensor.type()) {
                    case FLOAT -> cell(column, row).asFloatBuffer().put(tensor.floats(), sourceRow * size, size);
                    case INT -> cell(column, row).asIntBuffer().put(tensor.ints(), sourceRow * size, size);
                    case BYTE -> bytes.put(at, tensor.bytes(), sourceRow * size, size);
                }
            }
        }
    }

    /** Copies a cell into a row of a {@link Batch}'s column. */
    void read(int column, int row, Object target, int targetRow) {
        int at = starts[column] + row * rowBytes[column];
        switch (target) {
            case double[] numbers -> numbers[targetRow] = bytes.getDouble(at);
            case boolean[] flags -> flags[targetRow] = bytes.get(at) != 0;
            default -> {
                Tensor tensor = (Tensor) target;
                int size = tensor.rowSize();
                switch (tensor.type()) {
                    case FLOAT -> cell(column, row).asFloatBuffer().get(tensor.floats(), targetRow * size, size);
                    case INT -> cell(column, row).asIntBuffer().get(tensor.ints(), targetRow * size, size);
                    case BYTE -> bytes.get(at, tensor.bytes(), targetRow * size, size);
                }
            }
        }
    }

    private static long padded(long length) {
        return Math.ceilDiv(length, Long.BYTES) * Long.BYTES;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("Unexpected metadata");
        }
    }
}
