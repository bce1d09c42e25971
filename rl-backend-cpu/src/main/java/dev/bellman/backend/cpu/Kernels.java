package dev.bellman.backend.cpu;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The few loops that the JIT cannot vectorize by itself. On one processor, all implementations give the same bytes. */
sealed interface Kernels permits ScalarKernels, VectorKernels {
    int WIDE_ROWS = 4;
    int WIDE_VECTORS = 4;
    int NARROW_VECTORS = 2;
    int MOST_ROWS = 8;
    int SPARSE_DEPTH = 32;

    /** The number of partial sums in {@link #addProducts}: fixed, so that vector width does not change the order. */
    int SUMS = 64;

    static Kernels best() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return new ScalarKernels();
        }
        return FloatMath.HAS_FMA ? new VectorKernels() : new UnfusedKernels();
    }

    String name();

    /** Why these kernels are slower than they could be. */
    Optional<String> notice();

    /** That, and why their bytes differ from those of other machines. */
    default List<String> notices() {
        Stream<String> rounding = FloatMath.HAS_FMA
                ? Stream.empty()
                : Stream.of(
                        "This processor offers Java no fused multiply-add (FMA), so the cpu backend is slower, and a seed gives other bytes than with FMA");
        return Stream.concat(notice().stream(), rounding).toList();
    }

    /** Whether a loop may leave its whole vectors to {@link VectorElementwise} or {@link VectorLayerNorm}. */
    default boolean hasVectorLoops() {
        return this instanceof VectorKernels;
    }

    /** The floats in a vector: a power of two up to 16. */
    int lanes();

    /** Whether there are registers enough for {@link #wide}. */
    boolean hasWide();

    int narrowRows();

    /** Computes {@link #WIDE_ROWS} rows of {@link #WIDE_VECTORS} vectors, each element as one chain of fused multiply-adds. */
    void wide(Tile tile, int row);

    /** Likewise for {@link #narrowRows} rows of {@link #NARROW_VECTORS} vectors. */
    void narrow(Tile tile, int row);

    /** A divisor of {@link SparseGemm#COLUMNS}. */
    int sparseColumns();

    /** Likewise for one row of {@link #sparseColumns}, from at most {@link #SPARSE_DEPTH} terms, without those whose left factor is 0. */
    void sparse(Tile tile, int row);

    /**
     * Interleaves pairs of vectors, lane by lane, into pairs of vectors. A gap separates the two of a pair, and a step one
     * pair from the next.
     */
    void interleave(
            float[] source,
            int from,
            int sourceGap,
            int sourceStep,
            float[] target,
            int to,
            int targetGap,
            int targetStep,
            int pairs);

    /**
     * Copies {@code length} columns of some rows, which come in runs, to rows {@code stride} apart. It may write up to
     * two vectors past each row's end.
     */
    void pack(Tile.Corner source, int rows, int length, int runLength, int runStride, float[] target, int stride);

    /** Turns  unsigned bytes into floats, times {@code scale}. */
    void convert(byte[] source, int from, float scale, float[] target, int to, int count);

    /** Adds the product of each pair, the i-th to {@code sums[FIRST + i % SUMS]}. The count is a multiple of {@link #SUMS}. */
    void addProducts(float[] x, int xFrom, float[] y, int yFrom, int count, float[] sums);

    /** Maps cells to points. The mix's places count from {@code from} and {@code to}. */
    void spread(WinogradTransform mix, float[] cells, int from, float[] points, int to);

    /** The transpose of {@link #spread}, added to what the cells hold if {@code adds}. */
    void gather(WinogradTransform mix, float[] points, int from, float[] cells, int to, boolean adds);

    /** Adds {@code count} elements of one array to those of another. */
    void add(float[] source, int from, float[] target, int to, int count);
}
