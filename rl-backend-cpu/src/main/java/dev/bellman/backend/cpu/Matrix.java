package dev.bellman.backend.cpu;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A matrix whose rows begin anywhere in a buffer and consist of evenly spaced runs. That describes a plain matrix, a
 * repeated row, and the windows that a convolution sees, without copying any of them.
 */
final class Matrix {
    final float[] data;

    /** Where each row begins. */
    final int[] rows;

    final int columns;
    final int runLength;
    final int runStride;

    Matrix(float[] data, int[] rows, int runs, int runLength, int runStride) {
        this.data = data;
        this.rows = rows;
        this.columns = runs * runLength;
        this.runLength = runLength;
        this.runStride = runStride;
    }

    static Matrix of(float[] data, int rows, int columns) {
        return strided(data, 0, rows, columns, columns);
    }

    static Matrix allocate(int rows, int columns) {
        return of(Buffers.allocate(rows * columns), rows, columns);
    }

    /** One row, {@code rows} times. */
    static Matrix repeating(float[] row, int rows, int columns) {
        return strided(row, 0, rows, columns, 0);
    }

    /** A matrix whose rows lie as a product's kernels want them, in a buffer of {@link #packedSize}. */
    static Matrix packed(float[] data, int rows, int columns) {
        return strided(data, 0, rows, columns, Math.max(columns, Tile.STRIDE));
    }

    /** Kernels read whole tiles, so this has room for some more rows. */
    static int packedSize(int rows, int columns) {
        return (rows + Kernels.MOST_ROWS) * Math.max(columns, Tile.STRIDE);
    }

    static Matrix strided(float[] data, int first, int rows, int columns, int stride) {
        int[] starts = new int[rows];
        for (int i = 0; i < rows; i++) {
            starts[i] = Buffers.FIRST + first + i * stride;
        }
        return new Matrix(data, starts, 1, columns, 0);
    }

    Matrix slice(int firstRow, int count) {
        return withRows(Arrays.copyOfRange(rows, firstRow, firstRow + count));
    }

    /** Rows of the same form that begin elsewhere in the buffer. */
    Matrix withRows(int[] starts) {
        return new Matrix(data, starts, columns / runLength, runLength, runStride);
    }

    /** Adds a row of a plain matrix to one of these. */
    void addToRow(Kernels kernels, int row, Matrix source, int sourceRow) {
        for (int column = 0, to = rows[row]; column < columns; column += runLength, to += runStride) {
            kernels.add(source.data, source.rows[sourceRow] + column, data, to, runLength);
        }
    }

    /** This matrix of one row, cut into rows of {@code width}. */
    Matrix folded(int width) {
        return strided(data, rows[0] - Buffers.FIRST, columns / width, width, width);
    }

    /** From one row to the next, where that is the same for all. */
    int stride() {
        return rows.length == 1 ? columns : rows[1] - rows[0];
    }

    /** Whether the kernels can read this as a left operand where it lies. */
    boolean isPacked() {
        return runLength == columns
                && rows[0] + columns + packedSize(rows.length - 1, 0) <= data.length
                && IntStream.range(0, rows.length).allMatch(row -> rows[row] == rows[0] + row * Tile.STRIDE);
    }

    /** How far a column is from the beginning of its row. */
    int offset(int column) {
        return column < runLength ? column : column / runLength * runStride + column % runLength;
    }
}
