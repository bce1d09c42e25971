package dev.bellman.store;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A view of flat tables of numbers and blocks as the tree that {@link State} promises. */
final class StateTree implements State {
    private final String prefix;
    private final Tables tables;

    /** While saving there are no stored sizes, and {@code names} are those taken so far. While restoring they are the blocks'. */
    private record Tables(
            int format,
            Map<String, Long> numbers,
            @Nullable ToLongFunction<String> storedSize,
            BiConsumer<String, MemorySegment> transfer,
            Set<String> names) {}

    private StateTree(String prefix, Tables tables) {
        this.prefix = prefix;
        this.tables = tables;
    }

    static State saving(Map<String, Long> numbers, BiConsumer<String, MemorySegment> write) {
        return new StateTree("", new Tables(FORMAT, numbers, null, write, new HashSet<>()));
    }

    /** {@code storedSize} gives a block's bytes, or -1 if there is no such block. */
    static State restoring(
            int format,
            Map<String, Long> numbers,
            Set<String> blocks,
            ToLongFunction<String> storedSize,
            BiConsumer<String, MemorySegment> read) {
        return new StateTree("", new Tables(format, numbers, storedSize, read, blocks));
    }

    @Override
    public boolean restoring() {
        return tables.storedSize() != null;
    }

    @Override
    public int format() {
        return tables.format();
    }

    @Override
    public boolean has(String name) {
        return !restoring()
                || Stream.concat(tables.numbers().keySet().stream(), tables.names().stream())
                        .anyMatch(stored -> (stored + "/").startsWith(prefix + name + "/"));
    }

    @Override
    public long sync(String name, long value) {
        if (!restoring()) {
            tables.numbers().put(claim(name), value);
            return value;
        }
        Long stored = tables.numbers().get(prefix + name);
        if (stored == null) {
            throw misfit(name, "is missing");
        }
        return stored;
    }

    @Override
    public void sync(String name, ByteBuffer block) {
        sync(name, MemorySegment.ofBuffer(block));
    }

    @Override
    public void sync(String name, int[] values) {
        sync(name, MemorySegment.ofArray(values));
    }

    @Override
    public void sync(String name, long[] values) {
        sync(name, MemorySegment.ofArray(values));
    }

    @Override
    public void sync(String name, float[] values) {
        sync(name, MemorySegment.ofArray(values));
    }

    @Override
    public void sync(String name, double[] values) {
        sync(name, MemorySegment.ofArray(values));
    }

    private void sync(String name, MemorySegment block) {
        ToLongFunction<String> storedSize = tables.storedSize();
        if (storedSize == null) {
            tables.transfer().accept(claim(name), block);
            return;
        }
        long size = storedSize.applyAsLong(prefix + name);
        if (size != block.byteSize()) {
            throw misfit(name, size < 0 ? "is missing" : "has " + size + " bytes, not " + block.byteSize());
        }
        tables.transfer().accept(prefix + name, block);
    }

    @Override
    public State child(String name) {
        return new StateTree(prefix + name + "/", tables);
    }

    private String claim(String name) {
        if (!tables.names().add(prefix + name)) {
            throw new BellmanException("Two pieces of state are both called " + prefix + name);
        }
        return prefix + name;
    }

    private InvalidInputException misfit(String name, String fault) {
        return new InvalidInputException(
                "The stored state does not fit these settings: " + prefix + name + " " + fault);
    }
}
