package dev.bellman.backend.cpu;

import java.util.Optional;

/** The few loops that the JIT cannot vectorize by itself. Both implementations give the same bytes. */
sealed interface Kernels permits ScalarKernels, VectorKernels {
    int WIDE_ROWS = 4;
    int WIDE_VECTORS = 4;
    int NARROW_VECTORS = 2;

    /** The number of partial sums in {@link #addSquares}: fixed, so that vector width does not change the order. */
    int SUMS = 64;

    static Kernels best() {
        return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
                ? new VectorKernels()
                : new ScalarKernels();
    }

    String name();

    /** Why these kernels are slower than they could be. */
    Optional<String> notice();

    /** The floats in a vector: a power of two up to 16. */
    int lanes();

    /** Whether there are registers enough for {@link #wide}. */
    boolean hasWide();

    int narrowRows();

    /** Computes {@link #WIDE_ROWS} rows of {@link #WIDE_VECTORS} vectors, each element as one chain of fused multiply-adds. */
    void wide(Tile tile, int row);

    /** Likewise for {@link #narrowRows} rows of {@link #NARROW_VECTORS} vectors. */
    void narrow(Tile tile, int row);

    /**
     * Interleaves the upper half of each square's rows with the lower half, lane by lane. A square has {@link #lanes} rows
     * of one vector; {@code stride} separates its rows, and {@code step} one square from the next.
     */
    void interleave(
            int squares,
            float[] source,
            int from,
            int sourceStride,
            int sourceStep,
            float[] target,
            int to,
            int targetStride,
            int targetStep);

    /** Adds the square of each element to {@code sums[FIRST + (index - from) % SUMS]}. The length is a multiple of {@link #SUMS}. */
    void addSquares(float[] x, int from, int to, float[] sums);
}
