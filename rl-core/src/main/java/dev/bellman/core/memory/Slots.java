package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;

/**
 * Numbers that are in use while anything refers to them. A number is then reused, so there are never more than the most that
 * were in use at once.
 */
final class Slots implements Stateful, AutoCloseable {
    static final int NONE = -1;

    // For a slot in use, the number of references to it. For a free one, the next free slot.
    private final Column counts;
    private int used;
    private int firstFree = NONE;

    Slots(int expected) {
        counts = new Column(Integer.BYTES, expected);
    }

    /** Every slot that was ever in use lies below this number. */
    int used() {
        return used;
    }

    /** A free slot. The caller holds its one reference. */
    int allocate() {
        int slot = firstFree;
        if (slot == NONE) {
            slot = used;
            used = Math.incrementExact(used);
            counts.reserve(used);
        } else {
            firstFree = counts.getInt(slot, 0);
        }
        counts.setInt(slot, 0, 1);
        return slot;
    }

    /** Adds a reference to {@code slot}, and returns it. */
    int retain(int slot) {
        counts.setInt(slot, 0, counts.getInt(slot, 0) + 1);
        return slot;
    }

    /** Gives up a reference, and returns whether that freed the slot. */
    boolean release(int slot) {
        if (slot == NONE) {
            return false;
        }
        int left = counts.getInt(slot, 0) - 1;
        if (left == 0) {
            counts.setInt(slot, 0, firstFree);
            firstFree = slot;
        } else {
            counts.setInt(slot, 0, left);
        }
        return left == 0;
    }

    @Override
    public void sync(State state) {
        used = state.sync("used", used);
        firstFree = state.sync("first_free", firstFree);
        counts.sync(state.child("counts"), 0, used);
    }

    @Override
    public void close() {
        counts.close();
    }
}
