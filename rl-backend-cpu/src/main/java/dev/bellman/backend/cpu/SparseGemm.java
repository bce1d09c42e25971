package dev.bellman.backend.cpu;

/**
 * {@code result = start + left * right} for plain matrices, without the terms whose left factor is 0. After a ReLU that is
 * half of them, and more as training goes on. Leaving out 0 times an infinity shows, so whether a product is done this way
 * must follow from the graph alone, never from the machine.
 */
final class SparseGemm implements ParallelStep.Work {
    /** A block of the right operand is this wide, and fits in the first-level cache. */
    static final int COLUMNS = 256;

    /** A larger right operand waits for memory, not for arithmetic. */
    private static final int MAX_RIGHT_SIZE = 262_144;

    private static final int MIN_DEPTH = 2 * Kernels.SPARSE_DEPTH;
    private static final int BLOCK_ROWS = 128;

    /** With this many rows to use it, a block is worth making contiguous. */
    private static final int PACKING_ROWS = 16;

    private final Kernels kernels;
    private final Matrix left;
    private final Matrix right;
    private final Matrix start;
    private final Matrix result;
    private final Span epilogue;
    private final int parts;

    private SparseGemm(Program program, Matrix left, Matrix right, Matrix start, Matrix result, Span epilogue) {
        this.kernels = program.kernels();
        this.left = left;
        this.right = right;
        this.start = start;
        this.result = result;
        this.epilogue = epilogue;
        int rows = left.rows.length;
        this.parts = program.parts(Gemm.cycles(kernels, rows, left.columns, right.columns) / 2, rows);
    }

    static boolean suits(int depth, int columns) {
        return columns % COLUMNS == 0 && depth >= MIN_DEPTH && (long) depth * columns <= MAX_RIGHT_SIZE;
    }

    /** Adds the step; {@code epilogue} then runs on each finished range of {@code result}. */
    static void add(Program program, Matrix left, Matrix right, Matrix start, Matrix result, Span epilogue) {
        SparseGemm product = new SparseGemm(program, left, right, start, result, epilogue);
        program.add(product.parts, product);
    }

    @Override
    public void run(int part, Scratch scratch) {
        Tile tile = scratch.tile;
        int end = Program.boundary(part + 1, parts, left.rows.length, 1);
        for (int row = Program.boundary(part, parts, left.rows.length, 1); row < end; row += BLOCK_ROWS) {
            tile.rows = Math.min(BLOCK_ROWS, end - row);
            for (int k = 0; k < left.columns; k += Kernels.SPARSE_DEPTH) {
                tile.depth = Math.min(Kernels.SPARSE_DEPTH, left.columns - k);
                tile.source.set(left, row, k);
                for (int column = 0; column < right.columns; column += kernels.sparseColumns()) {
                    multiply(row, k, column, scratch);
                }
            }
            epilogue.run(result.rows[row], result.rows[row + tile.rows - 1] + result.columns);
        }
    }

    private void multiply(int row, int k, int column, Scratch scratch) {
        Tile tile = scratch.tile;
        int width = kernels.sparseColumns();
        tile.start.set(k == 0 ? start : result, row, column);
        tile.result.set(result, row, column);
        tile.right.set(right, k, column);
        tile.rightStride = right.columns;
        if (right.columns > width && tile.rows >= PACKING_ROWS) {
            kernels.pack(tile.right, tile.depth, width, width, 0, scratch.panel.data, width);
            tile.right.set(scratch.panel, 0, 0);
            tile.rightStride = width;
        }
        for (int i = 0; i < tile.rows; i++) {
            kernels.sparse(tile, i);
        }
    }
}
