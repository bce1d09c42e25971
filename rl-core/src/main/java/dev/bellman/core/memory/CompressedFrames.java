package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;

/** Frames compressed one by one with LZ4. One that does not shrink by half is not worth decoding, and is kept as it is. */
final class CompressedFrames implements FrameStore {
    /** Smaller frames save too little to pay for a call of the codec. */
    static final int MIN_FRAME_BYTES = 2048;

    static final String KEY = "lz4";

    private static final int PART_BYTES = 128 << 10;

    private final LZ4Factory codec = codec();
    private final int frameBytes;
    private final PagedBytes values;
    private final ThreadPool pool;
    // For each environment copy.
    private final byte[][] prepared;
    private final int[] preparedLengths;
    // For each thread.
    private final byte[][] encoded;
    private final byte[][] decoded;
    // For each piece of a batch, its frame in the high half and its position in the low.
    private long[] wanted = {};

    CompressedFrames(int frameBytes, int expectedFrames, int copies, ThreadPool pool) {
        this.frameBytes = frameBytes;
        this.pool = pool;
        prepared = new byte[copies][codec.fastCompressor().maxCompressedLength(frameBytes)];
        preparedLengths = new int[copies];
        encoded = new byte[pool.threads()][frameBytes / 2];
        decoded = new byte[pool.threads()][frameBytes];
        values = new PagedBytes(frameBytes, expectedFrames);
    }

    /** Both read and write the same format. */
    private static LZ4Factory codec() {
        try {
            // Loading the native code without leave would make the JVM warn.
            return LZ4Factory.class.getModule().isNativeAccessEnabled()
                    ? LZ4Factory.nativeInstance()
                    : LZ4Factory.safeInstance();
        } catch (AssertionError | LinkageError | RuntimeException _) {
            return LZ4Factory.safeInstance();
        }
    }

    @Override
    public void prepare(int copy, Tensor source, int piece, int thread) {
        MemorySegment.copy(Column.segment(source), ValueLayout.JAVA_BYTE, start(piece), decoded[thread], 0, frameBytes);
        preparedLengths[copy] = codec.fastCompressor().compress(decoded[thread], prepared[copy]);
    }

    @Override
    public void write(int frame, int copy, Tensor source, int piece) {
        if (preparedLengths[copy] <= frameBytes / 2) {
            values.put(frame, MemorySegment.ofArray(prepared[copy]), 0, preparedLengths[copy]);
        } else {
            values.put(frame, Column.segment(source), start(piece), frameBytes);
        }
    }

    @Override
    public void drop(int frame) {
        values.drop(frame);
    }

    @Override
    public boolean matches(int frame, Tensor other, int piece, int thread) {
        return MemorySegment.mismatch(
                        decode(frame, thread), 0, frameBytes, Column.segment(other), start(piece), start(piece + 1))
                < 0;
    }

    /** Sorts the pieces by frame, so that each frame is decoded once however many observations hold it. */
    @Override
    public void read(long[] frames, Tensor target, long[] nextFrames, Tensor nextTarget) {
        int count = frames.length;
        if (wanted.length != 2 * count) {
            wanted = new long[2 * count];
        }
        for (int i = 0; i < wanted.length; i++) {
            wanted[i] = (i < count ? frames[i] : nextFrames[i - count]) << Integer.SIZE | i;
        }
        Arrays.sort(wanted);
        MemorySegment[] targets = {Column.segment(target), Column.segment(nextTarget)};
        int share = Math.ceilDiv(PART_BYTES, frameBytes);
        pool.run(Math.ceilDiv(wanted.length, share), (part, thread) -> {
            for (int first = part * share; first < Math.min(wanted.length, (part + 1) * share); first++) {
                if (first == 0 || frameAt(first) != frameAt(first - 1)) {
                    MemorySegment frame = decode(frameAt(first), thread);
                    for (int i = first; i < wanted.length && frameAt(i) == frameAt(first); i++) {
                        int position = (int) wanted[i];
                        MemorySegment.copy(frame, 0, targets[position / count], start(position % count), frameBytes);
                    }
                }
            }
        });
    }

    @Override
    public void sync(State state, int used) {
        values.sync(state.child(KEY), used);
    }

    @Override
    public void close() {
        values.close();
    }

    /** The frame's bytes, good until this thread decodes or prepares another. */
    private MemorySegment decode(int frame, int thread) {
        MemorySegment stored = values.get(frame);
        int length = (int) stored.byteSize();
        if (length == frameBytes) {
            return stored;
        }
        MemorySegment.copy(stored, ValueLayout.JAVA_BYTE, 0, encoded[thread], 0, length);
        codec.safeDecompressor().decompress(encoded[thread], 0, length, decoded[thread], 0);
        return MemorySegment.ofArray(decoded[thread]);
    }

    private int frameAt(int position) {
        return (int) (wanted[position] >>> Integer.SIZE);
    }

    private long start(int piece) {
        return (long) piece * frameBytes;
    }
}
