package dev.bellman.store;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Writes Arrow record batches from the JDK's buffers, since Arrow's own need {@link ArrowMemory a JVM flag}. */
public final class RecordBatches {
    private static final int ALIGNMENT = 8;

    private RecordBatches() {}

    /**
     * Writes a batch without nulls, and returns where it lies.
     *
     * @param buffers those of all columns in Arrow's order, with an empty one for each validity bitmap
     */
    public static ArrowBlock write(WriteChannel out, int rows, int columns, List<ByteBuffer> buffers)
            throws IOException {
        long start = out.getCurrentPosition();
        long body = buffers.stream().mapToLong(RecordBatches::padded).sum();
        ByteBuffer message = message(rows, columns, buffers, body);
        int metadata = MessageSerializer.writeMessageBuffer(out, message.remaining(), message);
        for (ByteBuffer buffer : buffers) {
            out.write(buffer.slice());
            out.align();
        }
        return new ArrowBlock(start, metadata, body);
    }

    private static ByteBuffer message(int rows, int columns, List<ByteBuffer> buffers, long body) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        RecordBatch.startNodesVector(builder, columns);
        for (int column = 0; column < columns; column++) {
            FieldNode.createFieldNode(builder, rows, 0);
        }
        int nodes = builder.endVector();
        RecordBatch.startBuffersVector(builder, buffers.size());
        // A flatbuffer is built from its end.
        long offset = body;
        for (ByteBuffer buffer : buffers.reversed()) {
            offset -= padded(buffer);
            Buffer.createBuffer(builder, offset, buffer.remaining());
        }
        int places = builder.endVector();
        RecordBatch.startRecordBatch(builder);
        RecordBatch.addLength(builder, rows);
        RecordBatch.addNodes(builder, nodes);
        RecordBatch.addBuffers(builder, places);
        return MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, RecordBatch.endRecordBatch(builder), body, IpcOption.DEFAULT);
    }

    private static long padded(ByteBuffer buffer) {
        return (long) Math.ceilDiv(buffer.remaining(), ALIGNMENT) * ALIGNMENT;
    }
}
