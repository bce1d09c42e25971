package dev.bellman.runtime.program;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A matrix product. The right matrix is held row by row, since Java 17 vectorizes a loop only if all its arrays share the index. */
final class Product {
    private final float[][] right;
    private final boolean constant;
    private final float[] sums;

    /** {@code constant} is the right matrix {@link #split}, if that never changes. */
    Product(int depth, int columns, float @Nullable [][] constant) {
        this.constant = constant != null;
        right = constant == null ? new float[depth][columns] : constant;
        sums = new float[columns];
    }

    static float[][] split(float[] matrix, float[][] rows) {
        for (int row = 0; row < rows.length; row++) {
            System.arraycopy(matrix, row * rows[row].length, rows[row], 0, rows[row].length);
        }
        return rows;
    }

    void multiply(float[] x, float[] y, float[] out) {
        float[][] rows = constant ? right : split(y, right);
        for (int row = 0; row < out.length / sums.length; row++) {
            Arrays.fill(sums, 0);
            int first = row * rows.length;
            int k = 0;
            for (; k + 4 <= rows.length; k += 4) {
                addFour(x, first + k, rows, k, sums);
            }
            for (; k < rows.length; k++) {
                addOne(x[first + k], rows[k], sums);
            }
            System.arraycopy(sums, 0, out, row * sums.length, sums.length);
        }
    }

    private static void addFour(float[] x, int from, float[][] rows, int k, float[] sums) {
        float x0 = x[from];
        float x1 = x[from + 1];
        float x2 = x[from + 2];
        float x3 = x[from + 3];
        float[] row0 = rows[k];
        float[] row1 = rows[k + 1];
        float[] row2 = rows[k + 2];
        float[] row3 = rows[k + 3];
        for (int i = 0; i < sums.length; i++) {
            sums[i] += (x0 * row0[i] + x1 * row1[i]) + (x2 * row2[i] + x3 * row3[i]);
        }
    }

    private static void addOne(float x, float[] row, float[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += x * row[i];
        }
    }
}
