package dev.bellman.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Footer;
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
 * An Arrow IPC file in which each record batch is one binary value. It needs no {@link ArrowMemory}.
 */
final class ByteBatches {
    private static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
    private static final Schema SCHEMA = new Schema(List.of(Field.notNullable("bytes", ArrowType.Binary.INSTANCE)));
    /** After the validity bitmap and the offsets. */
    private static final int VALUE_BUFFER = 2;
    /** A continuation mark and a length precede each message. */
    private static final int PREFIX_BYTES = 8;

    private final FileChannel channel;
    private final ArrowFooter footer;

    /** Reads the footer of a file whose checksum is known to match. */
    ByteBatches(FileChannel channel) throws IOException {
        this.channel = channel;
        long end = channel.size() - MAGIC.length - Integer.BYTES;
        int length = metadata(end, Integer.BYTES).getInt();
        footer = new ArrowFooter(Footer.getRootAsFooter(metadata(end - length, length)));
    }

    Map<String, String> footer() {
        return footer.getMetaData();
    }

    /** Reads the value of one batch into the start of {@code buffer}, and sets its limit. */
    void read(int batch, ByteBuffer buffer) throws IOException {
        ArrowBlock block = footer.getRecordBatches().get(batch);
        Message message = Message.getRootAsMessage(
                metadata(block.getOffset() + PREFIX_BYTES, block.getMetadataLength() - PREFIX_BYTES));
        Buffer value = ((RecordBatch) message.header(new RecordBatch())).buffers(VALUE_BUFFER);
        FooterChecksum.fill(
                channel,
                block.getOffset() + block.getMetadataLength() + value.offset(),
                buffer.clear().limit(Math.toIntExact(value.length())));
    }

    private ByteBuffer metadata(long position, int length) throws IOException {
        return FooterChecksum.fill(channel, position, ByteBuffer.allocate(length))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Writes such a file, and leaves the channel open. */
    static final class Writer {
        private final WriteChannel out;
        private final List<ArrowBlock> blocks = new ArrayList<>();

        Writer(WritableByteChannel channel) throws IOException {
            out = new WriteChannel(channel);
            out.write(MAGIC);
            out.align();
            MessageSerializer.serialize(out, SCHEMA);
        }

        int batches() {
            return blocks.size();
        }

        void write(ByteBuffer value) throws IOException {
            ByteBuffer offsets = ByteBuffer.allocate(2 * Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(Integer.BYTES, value.remaining());
            blocks.add(RecordBatches.write(out, 1, 1, List.of(ByteBuffer.allocate(0), offsets, value)));
        }

        void end(Map<String, String> footer) throws IOException {
            ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
            long length = out.write(new ArrowFooter(SCHEMA, List.of(), blocks, footer), false);
            out.writeIntLittleEndian(Math.toIntExact(length));
            out.write(MAGIC);
        }
    }
}
