package dev.bellman.backend.cpu;

/**
 * The arguments of the kernels that map four cells to four points, and back by the transpose, at many places. Each cell and
 * point is a run of floats. The map's first point mixes the even cells, its last all but the first, and the two between
 * are the sum and the difference of an even and an odd part.
 */
final class WinogradTransform {
    static final int WAYS = 4;

    /** Every run's length is a multiple of this, and so of any vector's. */
    static final int GRAIN = 16;

    /** A row for each point, and a column for each cell. */
    final float[][] weights = new float[WAYS][WAYS];

    /** Where each place's first cell and first point begin. */
    final int[] cells;

    final int[] points;

    /** From those to each of the four. A cell that is not there repeats the first, with no weight. */
    final int[] cellGaps = new int[WAYS];

    final int[] pointGaps;
    final int length;

    /** Takes the first {@code side} columns of {@code basis}, for cells that lie {@code cellGap} apart. */
    WinogradTransform(float[][] basis, int side, int[] cells, int cellGap, int[] points, int[] pointGaps, int length) {
        for (int i = 0; i < WAYS; i++) {
            System.arraycopy(basis[i], 0, weights[i], 0, side);
            cellGaps[i] = i < side ? i * cellGap : 0;
        }
        this.cells = cells;
        this.points = points;
        this.pointGaps = pointGaps;
        this.length = length;
    }
}
