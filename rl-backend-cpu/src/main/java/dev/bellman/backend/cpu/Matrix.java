package dev.bellman.backend.cpu;

import java.util.Arrays;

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
        return strided(data, rows, columns, columns);
    }

    static Matrix allocate(int rows, int columns) {
        return of(Buffers.allocate(rows * columns), rows, columns);
    }

    /** One row, {@code rows} times. */
    static Matrix repeating(float[] row, int rows, int columns) {
        return strided(row, rows, columns, 0);
    }

    private static Matrix strided(float[] data, int rows, int columns, int stride) {
        int[] starts = new int[rows];
        for (int i = 0; i < rows; i++) {
            starts[i] = Buffers.FIRST + i * stride;
        }
        return new Matrix(data, starts, 1, columns, 0);
    }

    Matrix slice(int firstRow, int count) {
        return new Matrix(
                data, Arrays.copyOfRange(rows, firstRow, firstRow + count), columns / runLength, runLength, runStride);
    }

    /** How far a column is from the beginning of its row. */
    int offset(int column) {
        return column < runLength ? column : column / runLength * runStride + column % runLength;
    }
}
