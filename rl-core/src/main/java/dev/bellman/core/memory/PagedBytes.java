package dev.bellman.core.memory;

import dev.bellman.api.State;
import java.lang.foreign.MemorySegment;

/**
 * Numbered values of varying length, appended to pages. A page is reused once all its values are dropped, which wastes little,
 * since a replay memory drops them in nearly the order of writing. A page is a multiple of the longest value, so the pages take
 * no more than rows of that length would.
 */
final class PagedBytes implements AutoCloseable {
    /** What a value takes beside its bytes. */
    static final int INDEX_BYTES = 3 * Integer.BYTES;

    private static final int PAGE = 0;
    private static final int OFFSET = 1;
    private static final int LENGTH = 2;
    private static final int PAGE_BYTES = 256 << 10;

    private final int pageBytes;
    private final Column index;
    private final Column pages;
    // Each value refers to its page, and this object to the one that it is filling.
    private final Slots slots;
    private int open = Slots.NONE;
    private int filled;

    PagedBytes(int longest, int expectedValues) {
        int valuesPerPage = Math.max(1, PAGE_BYTES / longest);
        pageBytes = valuesPerPage * longest;
        index = new Column(INDEX_BYTES, expectedValues);
        pages = new Column(pageBytes, expectedValues / valuesPerPage);
        slots = new Slots(expectedValues / valuesPerPage);
    }

    void put(int number, MemorySegment source, long offset, int length) {
        if (open == Slots.NONE || length > pageBytes - filled) {
            slots.release(open);
            open = slots.allocate();
            filled = 0;
            pages.reserve(slots.used());
            // Checkpoints hold whole pages.
            pages.row(open).fill((byte) 0);
        }
        MemorySegment.copy(source, offset, pages.row(open), filled, length);
        index.reserve(number + 1);
        index.setInt(number, PAGE, slots.retain(open));
        index.setInt(number, OFFSET, filled);
        index.setInt(number, LENGTH, length);
        filled += length;
    }

    /** The value where it lies. */
    MemorySegment get(int number) {
        return pages.row(index.getInt(number, PAGE))
                .asSlice(index.getInt(number, OFFSET), index.getInt(number, LENGTH));
    }

    void drop(int number) {
        slots.release(index.getInt(number, PAGE));
    }

    /** Passes the values below {@code used} through {@code state}. */
    void sync(State state, int used) {
        open = state.sync("open", open);
        filled = state.sync("filled", filled);
        slots.sync(state);
        index.sync(state.child("index"), 0, used);
        pages.sync(state.child("pages"), 0, slots.used());
    }

    @Override
    public void close() {
        index.close();
        pages.close();
        slots.close();
    }
}
