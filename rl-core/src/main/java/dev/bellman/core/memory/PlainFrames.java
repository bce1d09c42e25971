package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.tensor.Tensor;

/** Frames as they come, each in a row. */
record PlainFrames(Column rows) implements FrameStore {
    @Override
    public void write(int frame, int copy, Tensor source, int piece) {
        rows.reserve(frame + 1);
        rows.write(frame, source, piece);
    }

    @Override
    public boolean matches(int frame, Tensor other, int piece, int thread) {
        return rows.matches(frame, other, piece);
    }

    @Override
    public void read(long[] frames, Tensor target, long[] nextFrames, Tensor nextTarget) {
        rows.read(frames, target);
        rows.read(nextFrames, nextTarget);
    }

    @Override
    public void sync(State state, int used) {
        rows.sync(state.child("frames"), 0, used);
    }

    @Override
    public void close() {
        rows.close();
    }
}
