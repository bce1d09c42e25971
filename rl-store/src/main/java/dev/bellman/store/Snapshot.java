package dev.bellman.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** A copy in memory of something's state. Immutable once made. */
public final class Snapshot {
    private final int format;
    private final Map<String, Long> numbers;
    private final Map<String, MemorySegment> blocks;

    Snapshot(int format, Map<String, Long> numbers, Map<String, MemorySegment> blocks) {
        this.format = format;
        this.numbers = numbers;
        this.blocks = blocks;
    }

    public static Snapshot of(Stateful source) {
        Map<String, Long> numbers = new LinkedHashMap<>();
        Map<String, MemorySegment> blocks = new LinkedHashMap<>();
        source.sync(StateTree.saving(
                numbers,
                (name, block) -> blocks.put(name, MemorySegment.ofArray(block.toArray(ValueLayout.JAVA_BYTE)))));
        return new Snapshot(State.FORMAT, numbers, blocks);
    }

    public boolean isEmpty() {
        return numbers.isEmpty() && blocks.isEmpty();
    }

    /** The bytes of each block, by its full name. */
    public Map<String, Long> blockSizes() {
        Map<String, Long> sizes = new LinkedHashMap<>();
        blocks.forEach((name, block) -> sizes.put(name, block.byteSize()));
        return sizes;
    }

    /** Puts {@code target} in the state that was copied. */
    public void restore(Stateful target) {
        target.sync(StateTree.restoring(
                format,
                numbers,
                blocks.keySet(),
                name -> blocks.containsKey(name) ? blocks.get(name).byteSize() : -1,
                (name, block) -> block.copyFrom(blocks.get(name))));
    }

    /** Writes the copy as a file, in the format that it was read from. */
    public void write(Path path, JsonNode description) {
        StateFile.write(path, description, this::save, format);
    }

    /** Saves the copy just as its source would have saved itself. */
    public void save(State state) {
        numbers.forEach((name, value) -> state.sync(name, value.longValue()));
        blocks.forEach((name, block) -> state.sync(name, block.asByteBuffer()));
    }
}
