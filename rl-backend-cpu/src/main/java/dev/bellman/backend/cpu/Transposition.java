package dev.bellman.backend.cpu;

/** Transposes a plain matrix, in squares of vectors where it is large enough. */
final class Transposition implements Step.Work {

    private static final int STRIP = Shuffles.MAX_FLOATS / 16;
    private static final double VECTOR_CYCLES = 0.5;
    private static final double SCALAR_CYCLES = 1.5;

    /** Below this many elements, the vector kernel is not worth compiling. */
    private static final int MIN_VECTOR_SIZE = 1024;

    private final Kernels kernels;
    private final float[] source;
    private final float[] target;
    private final int rows;
    private final int columns;
    private final Span epilogue;
    private final int parts;

    private Transposition(Program program, float[] source, int rows, int columns, float[] target, Span epilogue) {
        this.kernels = program.kernels();
        this.source = source;
        this.target = target;
        this.rows = rows;
        this.columns = columns;
        this.epilogue = epilogue;
        this.parts = program.parts(cycles(kernels, rows, columns), Math.max(1, columns / kernels.lanes()));
    }

    /** Adds the step; {@code epilogue} then runs on each finished range of {@code target}. */
    static void add(Program program, float[] source, int rows, int columns, float[] target, Span epilogue) {
        Transposition work = new Transposition(program, source, rows, columns, target, epilogue);
        program.add(work.parts, work);
    }

    /** The transpose, in a temporary buffer unless it is the same elements in the same order. */
    static Matrix of(Program program, float[] source, int rows, int columns) {
        float[] target = source;
        if (rows > 1 && columns > 1) {
            target = program.temporary(rows * columns);
            add(program, source, rows, columns, target, Span.NONE);
        }
        return Matrix.of(target, /* rows= */ columns, /* columns= */ rows);
    }

    static double cycles(Kernels kernels, int rows, int columns) {
        if (rows == 1 || columns == 1) {
            return 0;
        }
        return (vectorized(kernels, rows, columns) ? VECTOR_CYCLES : SCALAR_CYCLES) * rows * columns;
    }

    private void scalar(int from, int to) {
        int first = Buffers.FIRST;
        if (rows >= to - from) {
            for (int j = from; j < to; j++) {
                Copies.floats(source, first + j, columns, target, first + j * rows, 1, rows);
            }
        } else {
            for (int i = 0; i < rows; i++) {
                Copies.floats(source, first + i * columns + from, 1, target, first + from * rows + i, rows, to - from);
            }
        }
    }

    private static boolean vectorized(Kernels kernels, int rows, int columns) {
        return Math.min(rows, columns) >= kernels.lanes() && rows * columns >= MIN_VECTOR_SIZE;
    }

    @Override
    public void run(int part, Scratch scratch) {
        int lanes = kernels.lanes();
        int from = Program.boundary(part, parts, columns / lanes, 1) * lanes;
        int to = part == parts - 1 ? columns : Program.boundary(part + 1, parts, columns / lanes, 1) * lanes;
        if (vectorized(kernels, rows, columns)) {
            for (int j = from; j < to; j += STRIP) {
                int width = Math.min(STRIP, to - j);
                int whole = width - width % lanes;
                strip(j, whole, scratch.floats);
                if (whole < width) {
                    strip(to - lanes, lanes, scratch.floats);
                }
            }
        } else {
            scalar(from, to);
        }
        epilogue.run(Buffers.FIRST + from * rows, Buffers.FIRST + to * rows);
    }

    /** Goes down some columns, a vector's worth of rows at a time. The last of these overlap the ones before. */
    private void strip(int column, int width, float[] scratch) {
        int lanes = kernels.lanes();
        int half = lanes / 2;
        for (int i = 0; i < rows && width > 0; i += lanes) {
            int row = Math.min(i, rows - lanes);
            // The first shuffle reads the source, and the last writes the target.
            for (int j = 0; j < width; j += lanes) {
                kernels.interleave(
                        source,
                        Buffers.FIRST + row * columns + column + j,
                        half * columns,
                        columns,
                        scratch,
                        Buffers.FIRST + 2 * j,
                        lanes,
                        2 * width,
                        half);
            }
            Shuffles.finish(kernels, scratch, half, lanes * width, target, Buffers.FIRST + column * rows + row, rows);
        }
    }
}
