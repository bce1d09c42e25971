package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.tensor.Tensor;

/**
 * The contents of frames, by number. A piece is a frame-sized part of a tensor. The methods that take the number of a thread may
 * run on several at once, while no other method does.
 */
interface FrameStore extends AutoCloseable {
    /** Does the slow part of the next {@link #write} for this environment copy. */
    default void prepare(int copy, Tensor source, int piece, int thread) {}

    /** Stores the piece that was last prepared for {@code copy}. */
    void write(int frame, int copy, Tensor source, int piece);

    /** The frame will not be read before it is written again. */
    default void drop(int frame) {}

    boolean matches(int frame, Tensor other, int piece, int thread);

    /** Fills each of two tensors with its frames, one after another. */
    void read(long[] frames, Tensor target, long[] nextFrames, Tensor nextTarget);

    /** Passes the frames below {@code used} through {@code state}. */
    void sync(State state, int used);

    @Override
    void close();
}
