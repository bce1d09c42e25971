package dev.bellman.store.log;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Arrow's metadata for flat columns without nulls. Arrow's own writers cannot append to a file, and would need each batch
 * copied into vectors first.
 */
final class ArrowMessages {

    /** Where a record batch lies in its file. {@code metadataBytes} counts the prefix before the message too. */
    record Extent(long offset, int metadataBytes, long bodyBytes) {
        long end() {
            return offset + metadataBytes + bodyBytes;
        }
    }

    private ArrowMessages() {}

    static int padded(int bytes) {
        return (bytes + 7) & -8;
    }

    static ByteBuffer schema(List<Field> columns) {
        return MessageSerializer.serializeMetadata(new Schema(columns), IpcOption.DEFAULT);
    }

    /** Describes a body in which {@code buffers} follow each other, each padded. */
    static ByteBuffer batch(int rows, int columns, List<ByteBuffer> buffers, int bodyBytes) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        RecordBatch.startNodesVector(builder, columns);
        for (int i = 0; i < columns; i++) {
            FieldNode.createFieldNode(builder, rows, 0);
        }
        int nodes = builder.endVector();
        RecordBatch.startBuffersVector(builder, buffers.size());
        int offset = bodyBytes;
        for (ByteBuffer buffer : buffers.reversed()) {
            offset -= padded(buffer.remaining());
            Buffer.createBuffer(builder, offset, buffer.remaining());
        }
        int batch = RecordBatch.createRecordBatch(builder, rows, nodes, builder.endVector(), 0, 0);
        return MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, batch, bodyBytes, IpcOption.DEFAULT);
    }

    static ByteBuffer footer(List<Field> columns, List<Extent> batches) {
        List<ArrowBlock> blocks = batches.stream()
                .map(batch -> new ArrowBlock(batch.offset(), batch.metadataBytes(), batch.bodyBytes()))
                .toList();
        return WriteChannel.serialize(new ArrowFooter(new Schema(columns), List.of(), blocks));
    }
}
