package dev.bellman.backend.cpu;

import dev.bellman.api.tensor.Shape;
import org.jspecify.annotations.Nullable;

/** Lays out products of plain matrices for the kernels, which need both operands' rows contiguous. */
final class GemmLayouts {
    /** A matrix of {@code rows} by {@code columns} whose buffer holds it, or else its transpose. */
    static final class Operand {
        private final float[] data;
        private final int rows;
        private final int columns;
        private final boolean transposed;

        Operand(float[] data, Shape stored, boolean transposed) {
            this(data, stored.dim(transposed ? 1 : 0), stored.dim(transposed ? 0 : 1), transposed);
        }

        private Operand(float[] data, int rows, int columns, boolean transposed) {
            this.data = data;
            this.rows = rows;
            this.columns = columns;
            this.transposed = transposed;
        }

        private Operand transpose() {
            return new Operand(data, /* rows= */ columns, /* columns= */ rows, !transposed);
        }

        private double cycles(Kernels kernels) {
            return transposed ? Transposition.cycles(kernels, rows, columns) : 0;
        }

        private Matrix matrix(Program program) {
            return transposed
                    ? Transposition.of(program, data, /* rows= */ columns, /* columns= */ rows)
                    : Matrix.of(data, rows, columns);
        }
    }

    /** With fewer rows, skipping zeros does not repay transposing the right operand. */
    private static final int MIN_ROWS_TO_TRANSPOSE = 64;

    /** So few rows would leave a tile's vectors nearly empty. Dot products round differently, so only shapes decide. */
    private static final int MOST_DOT_ROWS = 2;

    private static final int MIN_DOT_DEPTH = 512;

    private GemmLayouts() {}

    /**
     * Adds steps for {@code result = bias + left * right}. They compute the transposed product instead where that takes
     * less transposing or wastes fewer lanes; each element is the same chain of operations either way. A {@code sparse}
     * left operand is one that is likely to be half zeros or more.
     */
    static void add(
            Program program,
            Operand left,
            Operand right,
            boolean sparse,
            float @Nullable [] bias,
            float[] result,
            Span epilogue) {
        Kernels kernels = program.kernels();
        int m = left.rows;
        int n = right.columns;
        if (left.transposed && !right.transposed && bias == null && TallGemm.suits(left.columns, m * n)) {
            addTall(program, left.transpose().matrix(program), right.matrix(program), result, epilogue);
            return;
        }
        if (sparse && SparseGemm.suits(left.columns, n) && (!right.transposed || m >= MIN_ROWS_TO_TRANSPOSE)) {
            SparseGemm.add(
                    program,
                    left.matrix(program),
                    right.matrix(program),
                    start(bias, m, n),
                    Matrix.of(result, m, n),
                    epilogue);
            return;
        }
        if (m <= MOST_DOT_ROWS
                && left.columns >= MIN_DOT_DEPTH
                && !left.transposed
                && right.transposed
                && bias == null) {
            Reductions.dots(
                    program,
                    left.matrix(program),
                    right.transpose().matrix(program),
                    Matrix.of(result, m, n),
                    epilogue);
            return;
        }
        double direct = cycles(kernels, left, right);
        double swapped = cycles(kernels, right.transpose(), left.transpose()) + Transposition.cycles(kernels, n, m);
        if (direct <= swapped) {
            Gemm.add(
                    program,
                    left.matrix(program),
                    right.matrix(program),
                    start(bias, m, n),
                    Matrix.of(result, m, n),
                    epilogue);
            return;
        }
        Matrix transposed = Matrix.of(program.temporary(m * n), n, m);
        if (bias != null) {
            Copies.broadcast(program, bias, Shape.of(n, 1), transposed.data, Shape.of(n, m));
        }
        Matrix start = bias == null ? zeros(n, m) : transposed;
        Gemm.add(
                program,
                right.transpose().matrix(program),
                left.transpose().matrix(program),
                start,
                transposed,
                Span.NONE);
        Transposition.add(program, transposed, Matrix.of(result, m, n), epilogue);
    }

    /** The wider operand goes on the right, where it fills the vectors and needs no transposing. */
    private static void addTall(Program program, Matrix left, Matrix right, float[] result, Span epilogue) {
        int m = left.columns;
        int n = right.columns;
        if (m > n) {
            Transposition.add(
                    program, Matrix.of(TallGemm.add(program, right, left), n, m), Matrix.of(result, m, n), epilogue);
        } else {
            Copies.add(program, TallGemm.add(program, left, right), result, m * n);
            program.addElements(m * n, Elementwise.CYCLES, epilogue);
        }
    }

    private static Matrix start(float @Nullable [] bias, int rows, int columns) {
        return bias == null ? zeros(rows, columns) : Matrix.repeating(bias, rows, columns);
    }

    static Matrix zeros(int rows, int columns) {
        return Matrix.repeating(Buffers.allocate(columns), rows, columns);
    }

    private static double cycles(Kernels kernels, Operand left, Operand right) {
        return left.cycles(kernels)
                + right.cycles(kernels)
                + Gemm.cycles(kernels, left.rows, left.columns, right.columns);
    }
}
