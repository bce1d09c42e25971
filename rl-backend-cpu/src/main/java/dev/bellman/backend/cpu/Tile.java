package dev.bellman.backend.cpu;

/** The arguments of a product kernel: {@code result = start + left * right} on one panel of columns. Each thread reuses one. */
final class Tile {
    /** A matrix seen from one of its elements. */
    static final class Corner {
        float[] data = {};
        int[] rows = {};
        int first;
        int shift;

        void set(Matrix matrix, int row, int column) {
            data = matrix.data;
            rows = matrix.rows;
            first = row;
            shift = matrix.offset(column);
        }

        int at(int row) {
            return (rows[first + row] + shift) & Buffers.INDEX_MASK;
        }
    }

    static final int MAX_ROWS = 288;
    static final int MAX_DEPTH = 256;

    /** Being constant, it lets one index reach all rows of {@link #left}. The extra line spreads them over the cache. */
    static final int STRIDE = MAX_DEPTH + 16;

    /** Room to pack a block of the left operand. */
    final float[] packed = Buffers.allocate(MAX_ROWS * STRIDE);

    /** The block of the left operand begins {@link #leftOffset} past {@link Buffers#FIRST} in this. */
    float[] left = packed;

    /** Kernels mask it and add the constant last. Given a plain index instead, they run at half the speed under AVX2. */
    int leftOffset;

    /** The left operand where it lies. */
    final Corner source = new Corner();

    final Corner right = new Corner();
    final Corner start = new Corner();
    final Corner result = new Corner();

    int rows;
    int depth;

    /** From one row of {@link #right} to the next, in a sparse product. */
    int rightStride;
}
