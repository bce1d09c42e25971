package dev.bellman.backend.cpu;

import org.jspecify.annotations.Nullable;

/** Transposes a matrix of evenly spaced rows, in vectors where it is large enough. */
final class Transposition implements ParallelStep.Work {
    private static final int STRIP = Shuffles.MAX_FLOATS / 16;
    private static final double VECTOR_CYCLES = 0.6;
    private static final double SCALAR_CYCLES = 1.8;

    /** A larger matrix does not fit in cache beside its transpose, and takes about three times as long for each element. */
    private static final int CACHED_SIZE = 131_072;

    /** Below this many elements, the vector kernel is not worth compiling. */
    private static final int MIN_VECTOR_SIZE = 1024;

    private final Kernels kernels;
    private final Matrix source;
    private final Matrix target;
    private final int rows;
    private final int columns;

    /** It needs whole rows of the target, so only without one can threads share out the source's rows. */
    private final @Nullable Span epilogue;

    private final boolean byRows;
    private final int parts;

    private Transposition(Program program, Matrix source, Matrix target, @Nullable Span epilogue) {
        this.kernels = program.kernels();
        this.source = source;
        this.target = target;
        this.rows = source.rows.length;
        this.columns = source.columns;
        this.epilogue = epilogue;
        this.byRows = epilogue == null && rows > 2 * columns;
        this.parts =
                program.parts(cycles(kernels, rows, columns), Math.max(1, (byRows ? rows : columns) / kernels.lanes()));
    }

    /** Adds the step; {@code epilogue} then runs on each finished range of {@code target}. */
    static void add(Program program, Matrix source, Matrix target, @Nullable Span epilogue) {
        Transposition work = new Transposition(program, source, target, epilogue);
        program.add(work.parts, work);
    }

    /** The transpose, in a temporary buffer unless it is the same elements in the same order. */
    static Matrix of(Program program, float[] source, int rows, int columns) {
        boolean moves = rows > 1 && columns > 1;
        Matrix target =
                Matrix.of(moves ? program.temporary(rows * columns) : source, /* rows= */ columns, /* columns= */ rows);
        if (moves) {
            add(program, Matrix.of(source, rows, columns), target, null);
        }
        return target;
    }

    static double cycles(Kernels kernels, int rows, int columns) {
        if (rows == 1 || columns == 1) {
            return 0;
        }
        double size = (double) rows * columns;
        return (vectorized(kernels, rows, columns) ? VECTOR_CYCLES : SCALAR_CYCLES)
                * size
                * (size > CACHED_SIZE ? 3 : 1);
    }

    private static boolean vectorized(Kernels kernels, int rows, int columns) {
        return Math.min(rows, columns) >= kernels.lanes() && (long) rows * columns >= MIN_VECTOR_SIZE;
    }

    @Override
    public void run(int part, Scratch scratch) {
        if (byRows) {
            block(boundary(part, rows), boundary(part + 1, rows), 0, columns, scratch);
            return;
        }
        int from = boundary(part, columns);
        int to = boundary(part + 1, columns);
        block(0, rows, from, to, scratch);
        if (epilogue != null) {
            epilogue.run(Buffers.FIRST + from * rows, Buffers.FIRST + to * rows);
        }
    }

    /** The last part takes the remainder, so that none is narrower than a vector. */
    private int boundary(int part, int extent) {
        return part == parts ? extent : Program.boundary(part, parts, extent / kernels.lanes(), 1) * kernels.lanes();
    }

    /** At the edges, the last vector's worth of rows or columns overlaps those before. */
    private void block(int top, int bottom, int from, int to, Scratch scratch) {
        if (!vectorized(kernels, rows, columns)) {
            scalar(top, bottom, from, to);
            return;
        }
        int lanes = kernels.lanes();
        int whole = to - (to - from) % lanes;
        for (int column = from; column < to; column += STRIP) {
            for (int i = top; i < bottom; i += lanes) {
                int row = Math.min(i, bottom - lanes);
                if (column < whole) {
                    strip(row, column, Math.min(STRIP, whole - column), scratch.floats);
                }
                if (whole < to && column + STRIP >= to) {
                    strip(row, to - lanes, lanes, scratch.floats);
                }
            }
        }
    }

    /** The first shuffle reads the source, and the last writes the target. */
    private void strip(int row, int column, int width, float[] scratch) {
        int lanes = kernels.lanes();
        int half = lanes / 2;
        for (int j = 0; j < width; j += lanes) {
            kernels.interleave(
                    source.data,
                    source.rows[row] + column + j,
                    half * source.stride(),
                    source.stride(),
                    scratch,
                    Buffers.FIRST + 2 * j,
                    lanes,
                    2 * width,
                    half);
        }
        Shuffles.finish(kernels, scratch, half, lanes * width, target.data, target.rows[column] + row, target.stride());
    }

    private void scalar(int top, int bottom, int from, int to) {
        if (bottom - top >= to - from) {
            for (int j = from; j < to; j++) {
                Copies.floats(
                        source.data,
                        source.rows[top] + j,
                        source.stride(),
                        target.data,
                        target.rows[j] + top,
                        1,
                        bottom - top);
            }
        } else {
            for (int i = top; i < bottom; i++) {
                Copies.floats(
                        source.data,
                        source.rows[i] + from,
                        1,
                        target.data,
                        target.rows[from] + i,
                        target.stride(),
                        to - from);
            }
        }
    }
}
