package dev.bellman.core.record;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.Watcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes every step of an evaluation as a row of an Arrow file, with observations and rewards as the environment gave them. */
public final class Recorder implements Watcher, AutoCloseable {
    private static final int BATCH_BYTES = 8 << 20;
    private static final int MOST_BATCH_ROWS = 1 << 14;

    private final BufferAllocator allocator = new RootAllocator();
    private final Spaces spaces;
    private final VectorSchemaRoot root;
    private final ArrowFileWriter writer;
    private final int batchRows;
    private final byte[] mask;
    private int episode;
    private int row;

    /** Writes to {@code channel}, which stays open. Failures to write are {@link UncheckedIOException}s. */
    public Recorder(Spaces spaces, WritableByteChannel channel) {
        this.spaces = spaces;
        Space<?> observations = spaces.observations();
        mask = new byte[spaces.masked() ? ((Discrete) spaces.actions()).count() : 0];
        batchRows = Math.clamp(
                BATCH_BYTES
                        / ((long) observations.shape().size()
                                        * observations.type().bytes()
                                + mask.length),
                1,
                MOST_BATCH_ROWS);
        root = VectorSchemaRoot.create(schema(), allocator);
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
    public void started(int number, Environment<?, ?> environment, Object observation) {
        episode = number;
        put(Columns.OBSERVATION, observation);
        putMask(Columns.ACTION_MASK, environment, false);
    }

    @Override
    public void stepped(Environment<?, ?> environment, Object action, Step<?> step, boolean truncated) {
        boolean ended = step.terminated() || truncated;
        put(Columns.EPISODE, episode);
        put(Columns.ACTION, action);
        put(Columns.REWARD, step.reward());
        put(Columns.TERMINATED, step.terminated());
        put(Columns.TRUNCATED, truncated);
        put(Columns.LIFE_LOST, step.lifeLost());
        put(Columns.NEXT_OBSERVATION, step.observation());
        putMask(Columns.NEXT_ACTION_MASK, environment, step.terminated());
        if (++row == batchRows) {
            writeBatch();
        }
        if (!ended) {
            started(episode, environment, step.observation());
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

    private Schema schema() {
        List<Field> fields = new ArrayList<>(List.of(
                field(Columns.EPISODE, MinorType.INT),
                field(Columns.OBSERVATION, spaces.observations()),
                field(Columns.ACTION, spaces.actions()),
                field(Columns.REWARD, MinorType.FLOAT8),
                field(Columns.TERMINATED, MinorType.BIT),
                field(Columns.TRUNCATED, MinorType.BIT),
                field(Columns.LIFE_LOST, MinorType.BIT),
                field(Columns.NEXT_OBSERVATION, spaces.observations())));
        if (spaces.masked()) {
            fields.add(field(Columns.ACTION_MASK, Bytes.of(mask.length)));
            fields.add(field(Columns.NEXT_ACTION_MASK, Bytes.of(mask.length)));
        }
        return new Schema(fields);
    }

    private static Field field(String name, MinorType type) {
        return Field.notNullable(name, type.getType());
    }

    private static Field field(String name, Space<?> space) {
        if (space instanceof Discrete) {
            return field(name, MinorType.INT);
        }
        ArrowType list = new ArrowType.FixedSizeList(space.shape().size());
        return new Field(
                name,
                new FieldType(
                        false,
                        list,
                        null,
                        Map.of(Columns.SHAPE_KEY, space.shape().toString())),
                List.of(field("item", space instanceof Box ? MinorType.FLOAT4 : MinorType.UINT1)));
    }

    /** After a termination an environment need not have a legal action, so all count as legal. */
    private void putMask(String column, Environment<?, ?> environment, boolean terminated) {
        if (spaces.masked()) {
            for (int action = 0; action < mask.length; action++) {
                mask[action] = (byte) (terminated || ((Masked) environment).isLegal(action) ? 1 : 0);
            }
            put(column, mask);
        }
    }

    private void put(String column, Object value) {
        switch (root.getVector(column)) {
            case IntVector ints -> ints.set(row, (Integer) value);
            case Float8Vector doubles -> doubles.set(row, (Double) value);
            case BitVector flags -> flags.set(row, (Boolean) value ? 1 : 0);
            case FieldVector other -> putList((FixedSizeListVector) other, value);
        }
    }

    private void putList(FixedSizeListVector list, Object value) {
        int size = list.getListSize();
        list.setNotNull(row);
        if (value instanceof float[] floats) {
            for (int i = 0; i < size; i++) {
                ((Float4Vector) list.getDataVector()).set(row * size + i, floats[i]);
            }
        } else {
            list.getDataVector().getDataBuffer().setBytes((long) row * size, (byte[]) value, 0, size);
        }
    }

    private void startBatch() {
        row = 0;
        for (FieldVector vector : root.getFieldVectors()) {
            vector.setInitialCapacity(batchRows);
            vector.allocateNew();
            // Bytes are copied in bulk, which does not mark them as present.
            if (vector instanceof FixedSizeListVector list
                    && list.getDataVector() instanceof BaseFixedWidthVector items) {
                items.getValidityBuffer().setOne(0L, items.getValidityBuffer().capacity());
            }
        }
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
