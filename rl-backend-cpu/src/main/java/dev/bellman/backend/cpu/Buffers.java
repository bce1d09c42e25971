package dev.bellman.backend.cpu;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Padded float arrays, and a pool of them, so that a routine's working set is small enough to stay in cache. */
final class Buffers {
    /**
     * The index of a buffer's first element. After the array's 16-byte header that is the start of a cache line, if the
     * JVM runs with {@code -XX:ObjectAlignmentInBytes=64}.
     */
    static final int FIRST = 12;

    /** The widest tile, which may read this far past a matrix's last column. */
    static final int OVERHANG = 64;

    /** Changes no index. The JIT folds constant offsets into an address only if it can see that the sum cannot overflow. */
    static final int INDEX_MASK = (1 << 30) - 1;

    private static final int MAX_SIZE = 1_000_000_000;

    private final Map<Integer, Deque<float[]>> free = new HashMap<>();

    static float[] allocate(int size) {
        if (size > MAX_SIZE) {
            throw new InvalidInputException(
                    "The cpu backend holds at most " + MAX_SIZE + " floats in one tensor, not " + size);
        }
        return new float[FIRST + size + OVERHANG];
    }

    static void write(Tensor from, float[] buffer) {
        System.arraycopy(from.floats(), 0, buffer, FIRST, from.shape().size());
    }

    static void read(float[] buffer, Tensor into) {
        System.arraycopy(buffer, FIRST, into.floats(), 0, into.shape().size());
    }

    /** A buffer that earlier steps may have used, so its contents are arbitrary. */
    float[] take(int size) {
        Deque<float[]> candidates = free.get(size);
        return candidates == null || candidates.isEmpty() ? allocate(size) : candidates.pop();
    }

    void release(float[] buffer) {
        free.computeIfAbsent(buffer.length - FIRST - OVERHANG, _ -> new ArrayDeque<>())
                .push(buffer);
    }
}
