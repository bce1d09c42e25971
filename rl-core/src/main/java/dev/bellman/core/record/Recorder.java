package dev.bellman.core.record;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.StepListener;
import dev.bellman.store.ArrowMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.WritableByteChannel;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;

/** Writes every step of an evaluation as a row of an Arrow file, with observations and rewards as the environment gave them. */
public final class Recorder implements StepListener, AutoCloseable {
    private static final int BATCH_BYTES = 8 << 20;
    private static final int MOST_BATCH_ROWS = 1 << 14;

    private final BufferAllocator allocator = ArrowMemory.newAllocator(Long.MAX_VALUE);
    private final StepColumns columns;
    private final VectorSchemaRoot root;
    private final ArrowFileWriter writer;
    private final int batchRows;

    private int row;

    /** Writes to {@code channel}, which stays open. Failures to write are {@link UncheckedIOException}s. */
    public Recorder(Spaces spaces, WritableByteChannel channel) {
        Space<?> observations = spaces.observations();
        columns = new StepColumns(spaces);
        Tensor masks = columns.row().find(RecordingColumns.ACTION_MASK);
        long rowBytes = (long) observations.shape().size() * observations.type().bytes()
                + (masks == null ? 0 : masks.rowSize());
        batchRows = Math.clamp(BATCH_BYTES / rowBytes, 1, MOST_BATCH_ROWS);
        root = VectorSchemaRoot.create(ArrowColumns.schema(columns.row()), allocator);
        writer = observations instanceof Bytes
                ? new ArrowFileWriter(
                        root,
                        null,
                        channel,
                        Map.of(),
                        IpcOption.DEFAULT,
                        CommonsCompressionFactory.INSTANCE,
                        CodecType.ZSTD)
                : new ArrowFileWriter(root, null, channel);
        startBatch();
    }

    @Override
    public void started(int number, Environment<?, ?> environment, StepBatch step) {
        columns.start(number, step);
    }

    @Override
    public void stepped(Environment<?, ?> environment, StepBatch step) {
        columns.step(step, filled -> ArrowColumns.put(filled, root, row));
        if (++row == batchRows) {
            writeBatch();
        }
    }

    /** Writes the last rows and the footer. Without this the file is incomplete. */
    public void finish() throws IOException {
        if (row > 0) {
            writeBatch();
        }
        writer.end();
    }

    @Override
    public void close() {
        root.close();
        allocator.close();
    }

    private void startBatch() {
        row = 0;
        ArrowColumns.allocate(root, batchRows);
    }

    private void writeBatch() {
        root.setRowCount(row);
        try {
            writer.writeBatch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        startBatch();
    }
}
