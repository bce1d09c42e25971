package dev.bellman.core.record;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Step;
import dev.bellman.api.tensor.Shape;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.ArrowMemory;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** Reads the transitions in an Arrow file or stream, whoever wrote it. */
final class Recording {
    /** One transition, in the environment's own terms. {@code nextMask} is empty if the environment has no masks. */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
    record Row(Object observation, Object action, Step<Object> step, byte[] nextMask) {}

    private static final List<String> REQUIRED = List.of(
            RecordingColumns.OBSERVATION,
            RecordingColumns.ACTION,
            RecordingColumns.REWARD,
            RecordingColumns.TERMINATED,
            RecordingColumns.NEXT_OBSERVATION);
    private static final List<String> OPTIONAL = List.of(RecordingColumns.TRUNCATED, RecordingColumns.LIFE_LOST);

    private final Path path;
    private final Spaces spaces;
    private final Map<String, Cells> columns = new HashMap<>();
    private final int maskWidth;
    private long rows;

    private Recording(Path path, Spaces spaces) {
        this.path = path;
        this.spaces = spaces;
        maskWidth = spaces.maskWidth();
    }

    /** Passes each row to {@code consumer}, in order, and returns their number, which is above 0. */
    static long read(Path path, Spaces spaces, Consumer<Row> consumer) {
        Recording recording = new Recording(path, spaces);
        try (FileChannel channel = FileChannel.open(path)) {
            recording.read(channel, consumer);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + path + ": " + Failures.reason(e), e);
        }
        if (recording.rows == 0) {
            throw new InvalidInputException(path + " holds no transitions");
        }
        return recording.rows;
    }

    private void read(FileChannel channel, Consumer<Row> consumer) throws IOException {
        try (BufferAllocator allocator = ArrowMemory.newAllocator(mostBytes(channel.size()));
                ArrowReader reader = open(channel, allocator)) {
            while (load(reader)) {
                VectorSchemaRoot root = reader.getVectorSchemaRoot();
                bind(root);
                for (int row = 0; row < root.getRowCount(); row++, rows++) {
                    consumer.accept(row(row));
                }
            }
        } catch (IllegalStateException e) {
            // Arrow leaks the buffers of a batch that it fails to load, and its allocator then complains.
            throw damaged(e);
        }
    }

    /** A damaged length must not make Arrow claim the machine's memory. No codec packs tighter than this allows for. */
    private static long mostBytes(long fileBytes) {
        return (16 << 20)
                + Math.min(
                        fileBytes * 32_768,
                        Math.max(fileBytes * 2, Runtime.getRuntime().maxMemory()));
    }

    private ArrowReader open(FileChannel channel, BufferAllocator allocator) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(4);
        channel.read(start, 0);
        return switch (new String(start.array(), StandardCharsets.ISO_8859_1)) {
            case "ARRO" -> new ArrowFileReader(channel, allocator, CommonsCompressionFactory.INSTANCE);
            case "\u00ff\u00ff\u00ff\u00ff" ->
                new ArrowStreamReader(channel, allocator, CommonsCompressionFactory.INSTANCE);
            case "PAR1" ->
                throw new InvalidInputException(path + " is Parquet. Save it as Arrow, with pandas' to_feather, say.");
            default -> throw new InvalidInputException(path + " is neither an Arrow IPC file nor an Arrow IPC stream");
        };
    }

    private boolean load(ArrowReader reader) {
        try {
            return reader.loadNextBatch();
        } catch (OutOfMemoryException | OutOfMemoryError e) {
            throw new InvalidInputException(
                    path + " is damaged, or its record batch at row " + rows + " is too large for this machine", e);
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        }
    }

    private void bind(VectorSchemaRoot root) {
        List<String> required = new ArrayList<>(REQUIRED);
        if (maskWidth > 0) {
            required.add(RecordingColumns.NEXT_ACTION_MASK);
        }
        List<String> names =
                root.getFieldVectors().stream().map(FieldVector::getName).toList();
        List<String> missing =
                required.stream().filter(name -> !names.contains(name)).toList();
        if (!missing.isEmpty()) {
            throw new InvalidInputException(path + " has no column " + String.join(", ", missing) + ". Its columns are "
                    + String.join(", ", names) + ".");
        }
        columns.clear();
        try {
            for (FieldVector vector : root.getFieldVectors()) {
                if ((required.contains(vector.getName()) || OPTIONAL.contains(vector.getName()))
                        && columns.put(vector.getName(), new Cells(vector)) != null) {
                    throw new IllegalArgumentException("there are two columns called " + vector.getName());
                }
            }
            cells(RecordingColumns.OBSERVATION)
                    .requireLayout(spaces.observations().shape());
            cells(RecordingColumns.NEXT_OBSERVATION)
                    .requireLayout(spaces.observations().shape());
            cells(RecordingColumns.ACTION).requireLayout(spaces.actions().shape());
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(path + ": " + e.getMessage(), e);
        }
    }

    private Row row(int row) {
        try {
            Object observation = cells(RecordingColumns.OBSERVATION).value(row, spaces.observations());
            Step<Object> step = new Step<>(
                    cells(RecordingColumns.NEXT_OBSERVATION).value(row, spaces.observations()),
                    cells(RecordingColumns.REWARD).number(row),
                    flag(RecordingColumns.TERMINATED, row),
                    flag(RecordingColumns.TRUNCATED, row),
                    flag(RecordingColumns.LIFE_LOST, row));
            return new Row(
                    observation,
                    cells(RecordingColumns.ACTION).value(row, spaces.actions()),
                    step,
                    nextMask(row, step.terminated()));
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    path + ", row " + rows + " (counting from 0): " + e.getMessage() + ". The environment has " + spaces
                            + ".",
                    e);
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw damaged(e);
        }
    }

    private byte[] nextMask(int row, boolean terminated) {
        if (maskWidth == 0) {
            return new byte[0];
        }
        Cells cells = cells(RecordingColumns.NEXT_ACTION_MASK);
        byte[] mask = cells.bytes(row, Shape.of(maskWidth));
        if (!terminated && Arrays.equals(mask, new byte[mask.length])) {
            throw cells.refusal("allows no action, though the episode has not terminated");
        }
        return mask;
    }

    private boolean flag(String name, int row) {
        return columns.containsKey(name) && cells(name).flag(row);
    }

    private Cells cells(String name) {
        return Objects.requireNonNull(columns.get(name));
    }

    private InvalidInputException damaged(Throwable cause) {
        return new InvalidInputException(
                path + " is damaged or cut short: Arrow cannot read it beyond row " + rows, cause);
    }
}
