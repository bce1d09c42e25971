package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.tensor.Tensor;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Frames that several observations share, by number. A frame lives while anything refers to it, so none is overwritten
 * under a transition; its place is then reused, so the pool is never larger than the most frames that were alive at once.
 */
final class FramePool implements Stateful, AutoCloseable {
    static final int NONE = -1;

    private final Column frames;
    // For a live frame, the number of references to it. For a free one, the next free frame.
    private final Column counts;
    private int used;
    private int firstFree = NONE;

    FramePool(BufferAllocator allocator, int frameBytes, int expectedFrames) {
        frames = new Column(allocator, frameBytes, expectedFrames);
        counts = new Column(allocator, Integer.BYTES, expectedFrames);
    }

    /** Stores the frame-sized piece number {@code piece} of {@code source}. The caller holds its one reference. */
    int add(Tensor source, int piece) {
        int frame = allocate();
        write(frame, source, piece);
        return frame;
    }

    /** A frame that is still to be {@link #write written}. The caller holds its one reference. */
    int allocate() {
        int frame = firstFree;
        if (frame == NONE) {
            frame = used;
            used = Math.incrementExact(used);
            frames.reserve(used);
            counts.reserve(used);
        } else {
            firstFree = counts.getInt(frame, 0);
        }
        counts.setInt(frame, 0, 1);
        return frame;
    }

    /** Different frames may be written and {@link #matches compared} on different threads. */
    void write(int frame, Tensor source, int piece) {
        frames.write(frame, source, piece);
    }

    /** Adds a reference to {@code frame}, and returns it. */
    int retain(int frame) {
        counts.setInt(frame, 0, counts.getInt(frame, 0) + 1);
        return frame;
    }

    void release(int frame) {
        if (frame == NONE) {
            return;
        }
        int left = counts.getInt(frame, 0) - 1;
        if (left == 0) {
            counts.setInt(frame, 0, firstFree);
            firstFree = frame;
        } else {
            counts.setInt(frame, 0, left);
        }
    }

    boolean matches(int frame, Tensor other, int piece) {
        return frame != NONE && frames.matches(frame, other, piece);
    }

    void read(long[] numbers, Tensor target) {
        frames.read(numbers, target);
    }

    @Override
    public void sync(State state) {
        used = state.sync("used", used);
        firstFree = state.sync("first_free", firstFree);
        frames.sync(state.child("frames"), 0, used);
        counts.sync(state.child("counts"), 0, used);
    }

    @Override
    public void close() {
        frames.close();
        counts.close();
    }
}
