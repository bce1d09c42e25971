package dev.bellman.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Saved state as one Arrow IPC file, which holds data only. Each record batch is one binary value: a block of state, or a
 * piece of a large one, so that no block is ever copied whole. The footer holds the format's version, a checksum, and as
 * JSON the numbers, the place of each block and a description.
 */
public final class StateFile implements AutoCloseable {
    /** The version of everything that a run stores. */
    public static final int FORMAT = State.FORMAT;

    private static final String FORMAT_KEY = "bellman.format";
    private static final String INDEX_KEY = "bellman.index";
    private static final int PIECE_BYTES = 1 << 20;

    private final Path path;
    private final BufferAllocator allocator = new RootAllocator();
    private final ArrowFileReader reader;
    private JsonNode index = Json.object();
    private int format;
    private int nextBatch;

    private StateFile(Path path, FileChannel channel) {
        this.path = path;
        this.reader = new ArrowFileReader(channel, allocator);
    }

    /** Writes the state of {@code source}, atomically. */
    public static void write(Path path, JsonNode description, Stateful source) {
        write(path, description, source, FORMAT);
    }

    static void write(Path path, JsonNode description, Stateful source, int format) {
        AtomicFile.write(path, channel -> {
            FooterChecksum.Writer summed = new FooterChecksum.Writer(channel);
            write(summed, description, source, format);
            summed.writeChecksum();
        });
    }

    /** Writes a file to nowhere, which starts Arrow and Jackson. */
    public static void warmUp() {
        try {
            write(
                    Channels.newChannel(OutputStream.nullOutputStream()),
                    Json.tree(Map.of("", List.of(1, 1L, 1.0, true))),
                    state -> state.sync("", new byte[1]),
                    FORMAT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(WritableByteChannel channel, JsonNode description, Stateful source, int format)
            throws IOException {
        Map<String, String> footer =
                new TreeMap<>(Map.of(FORMAT_KEY, Integer.toString(format), FooterChecksum.KEY, FooterChecksum.BLANK));
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(
                        new Schema(List.of(Field.notNullable("bytes", ArrowType.Binary.INSTANCE))), allocator)) {
            // Closing the writer would close the channel, which still needs its checksum and to be forced to disk.
            ArrowFileWriter writer = new ArrowFileWriter(root, null, channel, footer);
            ObjectNode index = Json.object().set("description", description);
            ObjectNode blocks = index.putObject("blocks");
            Map<String, Long> numbers = new LinkedHashMap<>();
            writer.start();
            source.sync(StateTree.saving(numbers, (name, block) -> {
                blocks.putObject(name)
                        .put("batch", writer.getRecordBlocks().size())
                        .put("bytes", block.byteSize());
                writeBlock(writer, root, block);
            }));
            numbers.forEach(index.putObject("numbers")::put);
            // The writer has kept this map, and reads it only at the end.
            footer.put(INDEX_KEY, index.toString());
            writer.end();
        }
    }

    /** Opens a file after checking its checksum and its format. */
    public static StateFile open(Path path) {
        StateFile file;
        try {
            try (FileChannel channel = FileChannel.open(path)) {
                FooterChecksum.verify(channel, path);
            }
            file = new StateFile(path, FileChannel.open(path));
        } catch (IOException e) {
            throw unreadable(path, e);
        }
        try {
            file.readIndex();
            return file;
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Refuses something that a later release wrote. */
    static void requireKnown(Path path, int format) {
        if (format > FORMAT) {
            throw new InvalidInputException(path + " has format " + format + ", and this Bellman reads formats up to "
                    + FORMAT + ". Use a newer Bellman.");
        }
    }

    public JsonNode description() {
        return index.path("description");
    }

    /** Puts {@code target} in the stored state. */
    void restore(Stateful target) {
        target.sync(StateTree.restoring(
                format,
                numbers(),
                index.path("blocks").propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet()),
                name -> index.path("blocks").path(name).path("bytes").asLong(-1),
                this::readBlock));
    }

    /** All of the stored state, in memory. */
    public Snapshot snapshot() {
        Map<String, MemorySegment> blocks = new LinkedHashMap<>();
        index.path("blocks")
                .forEachEntry((name, place) -> blocks.put(
                        name, MemorySegment.ofArray(new byte[place.path("bytes").asInt()])));
        blocks.forEach(this::readBlock);
        return new Snapshot(format, numbers(), blocks);
    }

    @Override
    public void close() {
        try (allocator) {
            reader.close();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private void readIndex() {
        try {
            reader.initialize();
            Map<String, String> footer = reader.getMetaData();
            format = Integer.parseInt(footer.getOrDefault(FORMAT_KEY, "0"));
            requireKnown(path, format);
            index = Json.parse(footer.getOrDefault(INDEX_KEY, "{}"));
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private Map<String, Long> numbers() {
        Map<String, Long> numbers = new LinkedHashMap<>();
        index.path("numbers").forEachEntry((name, value) -> numbers.put(name, value.asLong()));
        return numbers;
    }

    private static void writeBlock(ArrowFileWriter writer, VectorSchemaRoot root, MemorySegment block) {
        VarBinaryVector column = (VarBinaryVector) root.getVector(0);
        for (long done = 0; done < block.byteSize(); done += PIECE_BYTES) {
            int length = (int) Math.min(PIECE_BYTES, block.byteSize() - done);
            if (column.getByteCapacity() < length) {
                column.allocateNew(length, 1);
            }
            MemorySegment.copy(block, done, data(column, length), 0, length);
            column.setIndexDefined(0);
            column.setValueLengthSafe(0, length);
            root.setRowCount(1);
            try {
                writer.writeBatch();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void readBlock(String name, MemorySegment block) {
        int batch = index.path("blocks").path(name).path("batch").asInt();
        try {
            long done = 0;
            while (done < block.byteSize()) {
                load(batch++);
                VarBinaryVector column =
                        (VarBinaryVector) reader.getVectorSchemaRoot().getVector(0);
                int length = column.getValueLength(0);
                MemorySegment.copy(data(column, length), 0, block, done, length);
                done += length;
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    /** To go to a batch, Arrow searches all of them. State is read in the order that it was written, so that is rare. */
    private void load(int batch) throws IOException {
        if (batch == nextBatch) {
            reader.loadNextBatch();
        } else {
            reader.loadRecordBatch(reader.getRecordBlocks().get(batch));
        }
        nextBatch = batch + 1;
    }

    private static MemorySegment data(VarBinaryVector column, int length) {
        return MemorySegment.ofBuffer(column.getDataBuffer().nioBuffer(0, length));
    }

    private static InvalidInputException unreadable(Path path, IOException cause) {
        return new InvalidInputException("Cannot read " + path + ": " + Failures.reason(cause), cause);
    }
}
