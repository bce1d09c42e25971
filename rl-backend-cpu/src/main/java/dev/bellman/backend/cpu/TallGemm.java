package dev.bellman.backend.cpu;

/**
 * {@code left' * right} for matrices of many rows, as in the gradient of a layer's weights. Threads share out the rows, so each reads
 * only those that it has just written, and a chunk's transpose stays in cache.
 */
final class TallGemm {
    private static final int LEAST_ROWS = 1024;

    /** Each share of the rows has a result of its own. */
    private static final int MOST_RESULT = 16_384;

    private TallGemm() {}

    /** Its sums round differently from those of a {@link Gemm}, so only shapes decide. */
    static boolean suits(int rows, int resultSize) {
        return rows >= LEAST_ROWS && resultSize <= MOST_RESULT;
    }

    /** Adds the steps, and returns the temporary buffer that then holds the product. */
    static float[] add(Program program, Matrix left, Matrix right) {
        int rows = left.rows.length;
        int m = left.columns;
        int n = right.columns;
        PartialSums shares = new PartialSums(program, Math.ceilDiv(rows, Tile.MAX_DEPTH), m * n);
        int parts = program.parts(Gemm.cycles(program.kernels(), m, rows, n), shares.count());
        for (int share = 0; share < shares.count(); share++) {
            Program branch = parts == 1 ? program : program.branch(share * parts / shares.count());
            float[] buffer = branch.temporary(Matrix.packedSize(m, Tile.MAX_DEPTH));
            Matrix sum = Matrix.of(shares.sum(share), m, n);
            for (int chunk = shares.firstChunk(share); chunk < shares.firstChunk(share + 1); chunk++) {
                int first = chunk * Tile.MAX_DEPTH;
                int count = Math.min(Tile.MAX_DEPTH, rows - first);
                Matrix transposed = Matrix.packed(buffer, m, count);
                Transposition.add(branch, left.slice(first, count), transposed, null);
                Matrix start = chunk == shares.firstChunk(share) ? GemmLayouts.zeros(m, n) : sum;
                Gemm.add(branch, transposed, right.slice(first, count), start, sum, Span.NONE);
            }
            if (parts > 1) {
                branch.releaseTemporaries();
            }
        }
        program.joinBranches();
        return shares.total(program);
    }
}
