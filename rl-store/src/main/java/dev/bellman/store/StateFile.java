package dev.bellman.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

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
    private final FileChannel channel;
    private final ByteBatches batches;
    private final JsonNode index;
    private final int format;

    private StateFile(Path path, FileChannel channel) throws IOException {
        this.path = path;
        this.channel = channel;
        FooterChecksum.verify(channel, path);
        batches = new ByteBatches(channel);
        format = Integer.parseInt(batches.footer().getOrDefault(FORMAT_KEY, "0"));
        requireKnown(path, format);
        index = Json.parse(batches.footer().getOrDefault(INDEX_KEY, "{}"));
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
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment piece = arena.allocate(PIECE_BYTES);
            ByteBatches.Writer writer = new ByteBatches.Writer(channel);
            ObjectNode index = Json.object().set("description", description);
            ObjectNode blocks = index.putObject("blocks");
            Map<String, Long> numbers = new LinkedHashMap<>();

            source.sync(StateTree.saving(numbers, (name, block) -> {
                blocks.putObject(name).put("batch", writer.batches()).put("bytes", block.byteSize());
                writeBlock(writer, piece, block);
            }));
            numbers.forEach(index.putObject("numbers")::put);

            footer.put(INDEX_KEY, index.toString());
            writer.end(footer);
        }
    }

    /** Opens a file after checking its checksum and its format. */
    public static StateFile open(Path path) {
        try {
            FileChannel channel = FileChannel.open(path);
            try {
                return new StateFile(path, channel);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(path, e);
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
        try {
            channel.close();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private Map<String, Long> numbers() {
        Map<String, Long> numbers = new LinkedHashMap<>();
        index.path("numbers").forEachEntry((name, value) -> numbers.put(name, value.asLong()));
        return numbers;
    }

    private static void writeBlock(ByteBatches.Writer writer, MemorySegment piece, MemorySegment block) {
        for (long done = 0; done < block.byteSize(); done += PIECE_BYTES) {
            int length = (int) Math.min(PIECE_BYTES, block.byteSize() - done);
            MemorySegment.copy(block, done, piece, 0, length);
            try {
                writer.write(piece.asByteBuffer().limit(length));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void readBlock(String name, MemorySegment block) {
        int batch = index.path("blocks").path(name).path("batch").asInt();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment piece = arena.allocate(Math.min(PIECE_BYTES, block.byteSize()));
            ByteBuffer buffer = piece.asByteBuffer();
            for (long done = 0; done < block.byteSize(); done += buffer.limit()) {
                batches.read(batch++, buffer);
                MemorySegment.copy(piece, 0, block, done, buffer.limit());
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static InvalidInputException unreadable(Path path, IOException cause) {
        return new InvalidInputException("Cannot read " + path + ": " + Failures.reason(cause), cause);
    }
}
