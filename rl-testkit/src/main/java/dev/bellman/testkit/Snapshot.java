package dev.bellman.testkit;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Saved state that is held in memory, for testing that {@link Stateful#sync} leaves nothing out. */
public final class Snapshot {
    private final Map<String, Long> numbers = new HashMap<>();
    private final Map<String, byte[]> blocks = new HashMap<>();

    private Snapshot() {}

    public static Snapshot of(Stateful source) {
        Snapshot snapshot = new Snapshot();
        source.sync(snapshot.new Branch("", false));
        return snapshot;
    }

    public void restore(Stateful target) {
        target.sync(new Branch("", true));
    }

    /** The size of all saved blocks. */
    public long bytes() {
        return blocks.values().stream().mapToLong(block -> block.length).sum();
    }

    private final class Branch implements State {
        private final String prefix;
        private final boolean restoring;

        Branch(String prefix, boolean restoring) {
            this.prefix = prefix;
            this.restoring = restoring;
        }

        @Override
        public boolean restoring() {
            return restoring;
        }

        @Override
        public long sync(String name, long value) {
            return exchange(numbers, name, value);
        }

        @Override
        public void sync(String name, MemorySegment block) {
            byte[] bytes = exchange(blocks, name, block.toArray(ValueLayout.JAVA_BYTE));
            if (bytes.length != block.byteSize()) {
                throw new AssertionError(
                        prefix + name + " was saved with " + bytes.length + " bytes, not " + block.byteSize());
            }
            if (restoring) {
                block.copyFrom(MemorySegment.ofArray(bytes));
            }
        }

        @Override
        public State child(String name) {
            return new Branch(prefix + name + "/", restoring);
        }

        private <T> T exchange(Map<String, T> store, String name, T value) {
            if (restoring) {
                return Optional.ofNullable(store.get(prefix + name))
                        .orElseThrow(() -> new AssertionError(prefix + name + " was never saved"));
            }
            if (store.put(prefix + name, value) != null) {
                throw new AssertionError(prefix + name + " was saved twice");
            }
            return value;
        }
    }
}
