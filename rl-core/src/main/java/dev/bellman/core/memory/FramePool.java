package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.tensor.Tensor;
import java.util.function.Supplier;

/**
 * Frames that several observations share, by number. A frame lives while anything refers to it, so none is overwritten under a
 * transition. Large ones are compressed.
 */
final class FramePool implements Stateful, AutoCloseable {
    static final int NONE = Slots.NONE;

    private final Slots slots;
    private final Supplier<FrameStore> plain;
    private FrameStore store;

    FramePool(int frameBytes, int expectedFrames, int copies, ThreadPool pool) {
        slots = new Slots(expectedFrames);
        plain = () -> new PlainFrames(new Column(frameBytes, expectedFrames));
        store = frameBytes < CompressedFrames.MIN_FRAME_BYTES
                ? plain.get()
                : new CompressedFrames(frameBytes, expectedFrames, copies, pool);
    }

    /** The most that a frame takes, which is when it does not compress. */
    static long bytesPerFrame(long frameBytes) {
        return frameBytes
                + Integer.BYTES
                + (frameBytes < CompressedFrames.MIN_FRAME_BYTES ? 0 : PagedBytes.INDEX_BYTES);
    }

    /** Different copies may be prepared, and frames {@link #matches compared}, on different threads. */
    void prepare(int copy, Tensor source, int piece, int thread) {
        store.prepare(copy, source, piece, thread);
    }

    /** Stores the frame-sized piece of {@code source} that was last prepared for the copy. The caller holds its one reference. */
    int add(int copy, Tensor source, int piece) {
        int frame = slots.allocate();
        store.write(frame, copy, source, piece);
        return frame;
    }

    /** Adds a reference to {@code frame}, and returns it. */
    int retain(int frame) {
        return slots.retain(frame);
    }

    void release(int frame) {
        if (slots.release(frame)) {
            store.drop(frame);
        }
    }

    boolean matches(int frame, Tensor other, int piece, int thread) {
        return frame != NONE && store.matches(frame, other, piece, thread);
    }

    void read(long[] frames, Tensor target, long[] nextFrames, Tensor nextTarget) {
        store.read(frames, target, nextFrames, nextTarget);
    }

    @Override
    public void sync(State state) {
        if (store instanceof CompressedFrames && !state.has(CompressedFrames.KEY)) {
            // A run that stored its frames uncompressed goes on that way.
            store.close();
            store = plain.get();
        }
        slots.sync(state);
        store.sync(state, slots.used());
    }

    @Override
    public void close() {
        store.close();
        slots.close();
    }
}
