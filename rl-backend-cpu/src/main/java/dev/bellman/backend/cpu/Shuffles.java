package dev.bellman.backend.cpu;

/**
 * Transposes by perfect shuffles. Interleaving an array's first half with its second, once for each bit of a row's
 * number, transposes a matrix whose rows number a power of two.
 */
final class Shuffles {
    /** The size of a matrix that is shuffled in one go; scratch space holds two. */
    static final int MAX_FLOATS = 2048;

    private Shuffles() {}

    /**
     * Transposes the {@code rows} rows, {@code size} floats in all, at the start of {@code scratch}. The result's vectors go to
     * {@code target}, {@code stride} apart.
     */
    static void finish(Kernels kernels, float[] scratch, int rows, int size, float[] target, int to, int stride) {
        int lanes = kernels.lanes();
        int pairs = size / (2 * lanes);
        int here = Buffers.FIRST;
        int there = here + MAX_FLOATS;
        for (int left = rows; left > 2; left /= 2) {
            kernels.interleave(scratch, here, size / 2, lanes, scratch, there, lanes, 2 * lanes, pairs);
            int filled = there;
            there = here;
            here = filled;
        }
        kernels.interleave(scratch, here, size / 2, lanes, target, to, stride, 2 * stride, pairs);
    }
}
