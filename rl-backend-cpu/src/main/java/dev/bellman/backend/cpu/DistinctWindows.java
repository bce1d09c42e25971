package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A convolution and its gradients, for a batch whose {@link Windows} repeat: products like those of {@link Im2col}, with a row for
 * each distinct window only. Outputs are copied to the equal windows, and gradients are summed over them.
 */
final class DistinctWindows implements Convolutions.Method {
    /** The distinct windows that are multiplied together. */
    private static final int CHUNK = 96;

    /** The weights' gradient has about one share for so many windows. */
    private static final int SHARE_WINDOWS = 512;

    /** One thread's matrix of a chunk of windows: a view of floats, or frames converted in the order of their bytes. */
    private final class Chunk {
        final Matrix matrix;
        private final byte[] bytes = new byte[taps];
        private final int[] origins;

        Chunk(Images images) {
            if (windows.frames() == null) {
                Matrix all = Im2col.windows(geometry, images.floats());
                origins = all.rows;
                matrix = all.withRows(new int[CHUNK]);
            } else {
                origins = new int[0];
                matrix = Matrix.packed(program.temporary(Matrix.packedSize(CHUNK, taps)), CHUNK, taps);
            }
        }

        void load(int first, int count) {
            Frames frames = windows.frames();
            for (int i = 0; i < count; i++) {
                if (frames == null) {
                    matrix.rows[i] = origins[windows.first(first + i)];
                } else {
                    windows.copy(windows.first(first + i), bytes);
                    kernels.convert(bytes, 0, frames.scale(), matrix.data, matrix.rows[i], taps);
                }
            }
        }
    }

    private final Program program;
    private final Kernels kernels;
    private final Convolution geometry;
    private final Windows windows;
    private final int taps;
    private final int filters;
    private final int parts;

    /** The weights' row for each column of a {@link Chunk}. */
    private final int[] tapOrder;

    DistinctWindows(Program program, Convolution geometry, Windows windows) {
        this.program = program;
        this.kernels = program.kernels();
        this.geometry = geometry;
        this.windows = windows;
        filters = geometry.weights().dim(3);
        taps = geometry.weights().size() / filters;
        parts = program.parts(Gemm.cycles(kernels, windows.size(), taps, filters) / 8, program.threads());
        Frames frames = windows.frames();
        int[] offsets = (frames == null ? Layout.of(geometry.images()) : frames.layout())
                .window(geometry)
                .offsets(0);
        tapOrder = IntStream.range(0, taps)
                .boxed()
                .sorted(Comparator.comparingInt(tap -> offsets[tap]))
                .mapToInt(tap -> tap)
                .toArray();
    }

    @Override
    public void forward(Images images, float[] weights, float[] bias, float[] output, Span epilogue) {
        Matrix right = Matrix.of(weights, taps, filters)
                .withRows(IntStream.of(tapOrder).map(this::rowStart).toArray());
        program.addPerThread(parts, () -> {
            Chunk chunk = new Chunk(images);
            Matrix result = Matrix.of(output, CHUNK, filters);
            Gemm product = Gemm.of(kernels, chunk.matrix, right, Matrix.repeating(bias, CHUNK, filters), result);
            return (part, scratch) -> {
                int end = boundary(part + 1, parts);
                for (int first = boundary(part, parts); first < end; first += CHUNK) {
                    int count = Math.min(CHUNK, end - first);
                    chunk.load(first, count);
                    for (int i = 0; i < count; i++) {
                        result.rows[i] = rowStart(windows.first(first + i));
                    }
                    product.run(count, taps, scratch);
                    for (int i = 0; i < count; i++) {
                        epilogue.run(result.rows[i], result.rows[i] + filters);
                    }
                }
            };
        });
        program.addItems(windows.size(), Elementwise.CYCLES * filters, (from, to) -> {
            for (int window = from; window < to; window++) {
                int original = windows.first(windows.numberOf(window));
                if (original != window) {
                    System.arraycopy(output, rowStart(original), output, rowStart(window), filters);
                }
            }
        });
    }

    @Override
    public float[] weightGradient(Images images, float[] gradient) {
        float[] summed = sum(gradient);
        PartialSums shares = new PartialSums(program, Math.ceilDiv(windows.size(), SHARE_WINDOWS), filters * taps);
        program.addPerThread(shares.count(), () -> {
            Chunk chunk = new Chunk(images);
            Matrix sums = Matrix.of(summed, CHUNK, filters);
            Matrix transposed = Matrix.packed(program.temporary(Matrix.packedSize(filters, CHUNK)), filters, CHUNK);
            Program own = new Program(kernels, 1);
            Transposition.add(own, sums, transposed, null);
            ParallelStep.Work transpose = own.takeSteps();
            Matrix total = Matrix.of(program.temporary(filters * taps), filters, taps);
            Gemm product = Gemm.of(kernels, transposed, chunk.matrix, total, total);
            return (share, scratch) -> {
                Arrays.fill(total.data, 0);
                int end = boundary(share + 1, shares.count());
                for (int first = boundary(share, shares.count()); first < end; first += CHUNK) {
                    int count = Math.min(CHUNK, end - first);
                    chunk.load(first, count);
                    moveTo(sums, first);
                    transpose.run(0, scratch);
                    product.run(filters, count, scratch);
                }
                System.arraycopy(total.data, 0, shares.sum(share), 0, total.data.length);
            };
        });
        float[] total = shares.total(program);
        return windows.frames() == null ? total : inTapOrder(total);
    }

    /**
     * Gives the gradient of all equal windows to the first. That is the images' gradient only once it is summed over equal pixels,
     * which {@link Repeats} sees to.
     */
    @Override
    public void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue) {
        float[] summed = sum(gradient);
        Matrix right = Matrix.of(weights, filters, taps);
        Matrix all = Im2col.windows(geometry, result);
        int size = geometry.images().size() / geometry.images().dim(0);
        program.addPerThread(parts, () -> {
            Matrix sums = Matrix.of(summed, CHUNK, filters);
            Matrix pieces = Matrix.of(program.temporary(CHUNK * taps), CHUNK, taps);
            Gemm product = Gemm.of(kernels, sums, right, GemmLayouts.zeros(CHUNK, taps), pieces);
            // Windows overlap, so threads take whole images, and add their windows in order.
            return (part, scratch) -> {
                int from = firstImage(part);
                int to = firstImage(part + 1);
                Arrays.fill(result, Buffers.FIRST + from * size, Buffers.FIRST + to * size, 0);
                int end = windows.countBefore(to);
                for (int first = windows.countBefore(from); first < end; first += CHUNK) {
                    int count = Math.min(CHUNK, end - first);
                    moveTo(sums, first);
                    product.run(count, filters, scratch);
                    for (int i = 0; i < count; i++) {
                        all.addToRow(kernels, windows.first(first + i), pieces, i);
                    }
                }
                epilogue.run(Buffers.FIRST + from * size, Buffers.FIRST + to * size);
            };
        });
    }

    /** Adds the step that sums a gradient over the windows of each number, in order. A last chunk has room to overhang. */
    private float[] sum(float[] gradient) {
        float[] sums = program.temporary((windows.capacity() + CHUNK) * filters);
        program.add(parts, (part, _) -> {
            int from = boundary(part, parts);
            int to = boundary(part + 1, parts);
            Arrays.fill(sums, rowStart(from), rowStart(to), 0);
            for (int window = 0; window < windows.size(); window++) {
                int number = windows.numberOf(window);
                if (number >= from && number < to) {
                    kernels.add(gradient, rowStart(window), sums, rowStart(number), filters);
                }
            }
        });
        return sums;
    }

    private void moveTo(Matrix chunk, int firstRow) {
        for (int i = 0; i < CHUNK; i++) {
            chunk.rows[i] = rowStart(firstRow + i);
        }
    }

    /** The first number of one of so many equal parts. */
    private int boundary(int part, int count) {
        return Program.boundary(part, count, windows.count(), 1);
    }

    /** The first image of a part, such that the parts have about as many distinct windows. */
    private int firstImage(int part) {
        int batch = geometry.images().dim(0);
        int number = boundary(part, parts);
        return number == windows.count() ? batch : windows.first(number) / (windows.size() / batch);
    }

    private float[] inTapOrder(float[] columns) {
        float[] result = program.temporary(filters * taps);
        program.add(1, (_, _) -> {
            for (int row = Buffers.FIRST; row < Buffers.FIRST + filters * taps; row += taps) {
                for (int column = 0; column < taps; column++) {
                    result[row + tapOrder[column]] = columns[row + column];
                }
            }
        });
        return result;
    }

    private int rowStart(int row) {
        return Buffers.FIRST + row * filters;
    }
}
