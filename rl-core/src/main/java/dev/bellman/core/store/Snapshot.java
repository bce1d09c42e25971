package dev.bellman.core.store;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;

/** A copy in memory of something's state. Immutable once made. */
public final class Snapshot {
    private final Map<String, Long> numbers;
    private final Map<String, MemorySegment> blocks;

    Snapshot(Map<String, Long> numbers, Map<String, MemorySegment> blocks) {
        this.numbers = numbers;
        this.blocks = blocks;
    }

    public static Snapshot of(Stateful source) {
        Map<String, Long> numbers = new LinkedHashMap<>();
        Map<String, MemorySegment> blocks = new LinkedHashMap<>();
        source.sync(Branch.saving(
                numbers,
                (name, block) -> blocks.put(name, MemorySegment.ofArray(block.toArray(ValueLayout.JAVA_BYTE)))));
        return new Snapshot(numbers, blocks);
    }

    public boolean isEmpty() {
        return numbers.isEmpty() && blocks.isEmpty();
    }

    /** Puts {@code target} in the state that was copied. */
    public void restore(Stateful target) {
        target.sync(Branch.restoring(
                State.FORMAT,
                numbers,
                name -> blocks.containsKey(name) ? blocks.get(name).byteSize() : -1,
                (name, block) -> block.copyFrom(blocks.get(name))));
    }

    /** Saves the copy just as its source would have saved itself. */
    public void save(State state) {
        numbers.forEach((name, value) -> state.sync(name, value.longValue()));
        blocks.forEach(state::sync);
    }
}
