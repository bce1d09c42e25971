package dev.bellman.core.log;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/**
 * Arrow's metadata for flat columns without nulls, built with the classes of arrow-format. Arrow's own writers cannot
 * append to a file, and take longer to start than a short run takes to train.
 */
final class ArrowMessages {
    enum Kind {
        INT32,
        INT64,
        FLOAT64,
        BOOL,
        TEXT
    }

    record Column(String name, Kind kind) {}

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

    static byte[] schema(List<Column> columns) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        return message(builder, MessageHeader.Schema, schema(builder, columns), 0);
    }

    /** Describes a body in which {@code buffers} follow each other, each padded. */
    static byte[] batch(int rows, int columns, List<ByteBuffer> buffers, int bodyBytes) {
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
        return message(builder, MessageHeader.RecordBatch, batch, bodyBytes);
    }

    static byte[] footer(List<Column> columns, List<Extent> batches) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int schema = schema(builder, columns);
        Footer.startRecordBatchesVector(builder, batches.size());
        for (Extent batch : batches.reversed()) {
            Block.createBlock(builder, batch.offset(), batch.metadataBytes(), batch.bodyBytes());
        }
        builder.finish(Footer.createFooter(builder, MetadataVersion.V5, schema, 0, builder.endVector(), 0));
        return builder.sizedByteArray();
    }

    private static byte[] message(FlatBufferBuilder builder, byte type, int header, long bodyBytes) {
        builder.finish(Message.createMessage(builder, MetadataVersion.V5, type, header, bodyBytes, 0));
        return builder.sizedByteArray();
    }

    private static int schema(FlatBufferBuilder builder, List<Column> columns) {
        int[] fields = new int[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = field(builder, columns.get(i));
        }
        return Schema.createSchema(builder, (short) 0, Schema.createFieldsVector(builder, fields), 0, 0);
    }

    private static int field(FlatBufferBuilder builder, Column column) {
        byte type =
                switch (column.kind()) {
                    case INT32, INT64 -> Type.Int;
                    case FLOAT64 -> Type.FloatingPoint;
                    case BOOL -> Type.Bool;
                    case TEXT -> Type.Utf8;
                };
        int details =
                switch (column.kind()) {
                    case INT32 -> Int.createInt(builder, Integer.SIZE, true);
                    case INT64 -> Int.createInt(builder, Long.SIZE, true);
                    case FLOAT64 -> FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE);
                    case BOOL, TEXT -> {
                        builder.startTable(0);
                        yield builder.endTable();
                    }
                };
        int children = Field.createChildrenVector(builder, new int[0]);
        return Field.createField(builder, builder.createString(column.name()), false, type, details, 0, children, 0);
    }
}
