package dev.bellman.core.record;

import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.ActionRules;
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
import org.jspecify.annotations.Nullable;

/** Writes every step of an evaluation as a row of an Arrow file, with observations and rewards as the environment gave them. */
public final class Recorder implements StepListener, AutoCloseable {
    private static final int BATCH_BYTES = 8 << 20;
    private static final int MOST_BATCH_ROWS = 1 << 14;

    private final BufferAllocator allocator = ArrowMemory.newAllocator(Long.MAX_VALUE);
    private final Tensor episode = Tensor.ofInts(Shape.of(1), 0);
    /** Of a constrained record action, whose masks over whole actions are recorded. */
    private final @Nullable ActionParts parts;

    private final Batch before;
    private final Batch latest;
    private final Batch columns;
    private final VectorSchemaRoot root;
    private final ArrowFileWriter writer;
    private final int batchRows;

    private int row;

    /** Writes to {@code channel}, which stays open. Failures to write are {@link UncheckedIOException}s. */
    public Recorder(Spaces spaces, WritableByteChannel channel) {
        Space<?> observations = spaces.observations();
        Task task = Task.of(observations, spaces.actions());
        parts = spaces.maskWidth() > 0 ? task.parts().orElse(null) : null;
        before = spaces.newSteps(1)
                .columns()
                .with(Columns.MASKS, parts == null ? null : task.flattened().masks(1));
        latest = before.resized(1);
        columns = RecordingColumns.of(episode, before, latest);
        Tensor masks = before.find(Columns.MASKS);
        long rowBytes = (long) observations.shape().size() * observations.type().bytes()
                + (masks == null ? 0 : masks.rowSize());
        batchRows = Math.clamp(BATCH_BYTES / rowBytes, 1, MOST_BATCH_ROWS);
        root = VectorSchemaRoot.create(ArrowColumns.schema(columns), allocator);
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
        episode.ints()[0] = number;
        copy(step, false, before);
    }

    @Override
    public void stepped(Environment<?, ?> environment, StepBatch step) {
        copy(step, step.terminated()[0], latest);
        ArrowColumns.put(columns, root, row);
        before.setRows(0, latest, 0, 1);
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

    private void copy(StepBatch step, boolean terminated, Batch target) {
        target.setRows(0, step.columns(), 0, 1);
        if (parts != null) {
            Tensor masks = target.tensor(Columns.MASKS);

            ActionRules.requireAny(
                    !terminated
                            && parts.writeFlatMask(target.tensor(Columns.OBSERVATIONS), 0, step.constraints(0), masks),
                    true,
                    masks,
                    0);
        }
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
