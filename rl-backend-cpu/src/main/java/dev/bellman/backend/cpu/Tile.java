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
            return rows[first + row] + shift;
        }
    }

    final Corner left = new Corner();
    final Corner right = new Corner();
    final Corner start = new Corner();
    final Corner result = new Corner();

    /** The rows of the panel. A kernel that reaches past them computes the last one again. */
    int rows;

    /** The sum goes over {@code runs} runs of the left operand. */
    int runs;

    int runLength;
    int runStride;
}
