package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;

/** Steps that sum or search along an axis, each in one fixed order. */
final class Reductions {
    private static final int FIRST = Buffers.FIRST;

    /** A sum of squares is made of blocks of this size, whatever the number of threads. */
    private static final int SQUARES_BLOCK = 16_384;

    /** Column sums go through the product kernels from this many columns on. */
    private static final int MIN_PRODUCT_COLUMNS = 4;

    private static final int SCALAR_CYCLES = 3;

    private Reductions() {}

    static void sum(Program program, float[] x, Shape shape, int axis, float[] y) {
        int count = shape.dim(axis);
        int inner = Layout.of(shape).stride(axis);
        if (axis == 0 && inner >= MIN_PRODUCT_COLUMNS && TallGemm.suits(count, inner)) {
            Matrix ones = Matrix.allocate(count, 1);
            Arrays.fill(ones.data, 1);
            Copies.add(program, TallGemm.add(program, ones, Matrix.of(x, count, inner)), y, inner);
            return;
        }
        if (axis == 0 && inner >= MIN_PRODUCT_COLUMNS) {
            Matrix ones = Matrix.allocate(1, count);
            Arrays.fill(ones.data, 1);
            Gemm.add(
                    program,
                    ones,
                    Matrix.of(x, count, inner),
                    GemmLayouts.zeros(1, inner),
                    Matrix.of(y, 1, inner),
                    Span.NONE);
            return;
        }
        int[] starts = Layout.of(shape).slice(axis, 0, 1).offsets(FIRST);
        program.addItems(starts.length, (double) SCALAR_CYCLES * count, (from, to) -> {
            for (int i = from; i < to; i++) {
                y[FIRST + i] = sum(x, starts[i], inner, count);
            }
        });
    }

    static void max(Program program, float[] x, int rows, int columns, float[] y) {
        program.addItems(rows, (double) SCALAR_CYCLES * columns, (from, to) -> {
            for (int row = from; row < to; row++) {
                y[FIRST + row] = max(x, FIRST + row * columns, columns);
            }
        });
    }

    static void argMax(Program program, float[] x, int columns, int[] y) {
        program.addItems(y.length, (double) SCALAR_CYCLES * columns, (from, to) -> {
            for (int row = from; row < to; row++) {
                int at = FIRST + row * columns;
                int best = 0;
                for (int j = 1; j < columns; j++) {
                    best = x[at + j] > x[at + best] ? j : best;
                }
                y[row] = best;
            }
        });
    }

    static void logSoftmax(Program program, float[] x, int rows, int columns, float[] y) {
        float[] powers = program.temporary(rows * columns);
        Span exp = Elementwise.unary(program.kernels(), Op.Unary.EXP, y, powers);
        program.addItems(rows, 3.0 * SCALAR_CYCLES * columns, (from, to) -> {
            for (int at = FIRST + from * columns; at < FIRST + to * columns; at += columns) {
                subtract(x, at, columns, max(x, at, columns), y);
            }
            exp.run(FIRST + from * columns, FIRST + to * columns);
            for (int at = FIRST + from * columns; at < FIRST + to * columns; at += columns) {
                subtract(y, at, columns, FloatMath.log(sum(powers, at, 1, columns)), y);
            }
        });
    }

    static void sumOfSquares(Program program, float[] x, int size, float[] y) {
        Kernels kernels = program.kernels();
        int blocks = Math.ceilDiv(size, SQUARES_BLOCK);
        float[] totals = blocks == 1 ? y : program.temporary(blocks);
        int parts = program.parts(size * 2 * Elementwise.CYCLES, blocks);
        program.add(parts, (part, scratch) -> {
            int end = Program.boundary(part + 1, parts, blocks, 1);
            for (int block = Program.boundary(part, parts, blocks, 1); block < end; block++) {
                int from = block * SQUARES_BLOCK;
                totals[FIRST + block] = dot(
                        kernels,
                        x,
                        FIRST + from,
                        x,
                        FIRST + from,
                        Math.min(SQUARES_BLOCK, size - from),
                        scratch.floats);
            }
        });
        if (blocks > 1) {
            sum(program, totals, Shape.of(blocks), 0, y);
        }
    }

    /** {@code result = left * right'} as dot products, which read each row of {@code right} once, where it lies. */
    static void dots(Program program, Matrix left, Matrix right, Matrix result, Span epilogue) {
        Kernels kernels = program.kernels();
        int columns = result.columns;
        int parts = program.parts(2 * Elementwise.CYCLES * left.rows.length * left.columns * columns, columns);
        program.add(parts, (part, scratch) -> {
            int from = Program.boundary(part, parts, columns, 1);
            int to = Program.boundary(part + 1, parts, columns, 1);
            for (int j = from; j < to; j++) {
                for (int i = 0; i < left.rows.length; i++) {
                    result.data[result.rows[i] + j] = dot(
                            kernels, left.data, left.rows[i], right.data, right.rows[j], left.columns, scratch.floats);
                }
            }
            for (int row : result.rows) {
                epilogue.run(row + from, row + to);
            }
        });
    }

    private static float dot(Kernels kernels, float[] x, int xFrom, float[] y, int yFrom, int count, float[] sums) {
        int whole = count - count % Kernels.SUMS;
        Arrays.fill(sums, FIRST, FIRST + Kernels.SUMS, 0);
        kernels.addProducts(x, xFrom, y, yFrom, whole, sums);
        float total = sum(sums, FIRST, 1, Kernels.SUMS);
        for (int i = whole; i < count; i++) {
            total = FloatMath.fma(x[xFrom + i], y[yFrom + i], total);
        }
        return total;
    }

    private static float sum(float[] x, int from, int stride, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += x[from + i * stride];
        }
        return (float) sum;
    }

    private static float max(float[] x, int from, int count) {
        float max = x[from];
        for (int i = from + 1; i < from + count; i++) {
            max = Math.max(max, x[i]);
        }
        return max;
    }

    private static void subtract(float[] x, int from, int count, float value, float[] y) {
        for (int i = from; i < from + count; i++) {
            y[i] = x[i] - value;
        }
    }
}
