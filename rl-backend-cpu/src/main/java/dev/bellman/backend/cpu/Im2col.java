package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import java.util.Arrays;

/**
 * Any convolution and its gradients, as products with the matrix of windows, which has a row for each output pixel. That
 * matrix is a view of the images: it is never built.
 */
final class Im2col implements Convolutions.Method {
    /** The windows whose gradients are computed together, and added to the images' while they are in cache. */
    private static final int CHUNK_ROWS = 48;

    private final Program program;
    private final Convolution geometry;
    private final int pixels;
    private final int taps;
    private final int filters;

    Im2col(Program program, Convolution geometry) {
        this.program = program;
        this.geometry = geometry;
        filters = geometry.weights().dim(3);
        pixels = geometry.output().size() / filters;
        taps = geometry.weights().size() / filters;
    }

    /** {@code output = bias + windows * weights}. */
    @Override
    public void forward(Images images, float[] weights, float[] bias, float[] output, Span epilogue) {
        Gemm.add(
                program,
                windows(geometry, images.floats()),
                Matrix.of(weights, taps, filters),
                Matrix.repeating(bias, pixels, filters),
                Matrix.of(output, pixels, filters),
                epilogue);
    }

    /** {@code gradient' * windows}. */
    @Override
    public float[] weightGradient(Images images, float[] gradient) {
        return TallGemm.add(program, Matrix.of(gradient, pixels, filters), windows(geometry, images.floats()));
    }

    /** {@code windows += gradient * weights'}, from images of zeros. */
    @Override
    public void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue) {
        Matrix transposed = Matrix.of(weights, filters, taps);
        Matrix rows = Matrix.of(gradient, pixels, filters);
        Matrix windows = windows(geometry, result);
        // Windows overlap, so threads take whole images, and add their windows in order.
        int batch = geometry.images().dim(0);
        int size = geometry.images().size() / batch;
        int parts = program.parts(Gemm.cycles(program.kernels(), pixels, filters, taps), batch);
        for (int part = 0; part < parts; part++) {
            int from = Program.boundary(part, parts, batch, 1);
            int to = Program.boundary(part + 1, parts, batch, 1);
            Program branch = program.branch(part);
            branch.add(1, (_, _) -> Arrays.fill(result, Buffers.FIRST + from * size, Buffers.FIRST + to * size, 0));
            int count = (to - from) * (pixels / batch);
            accumulate(
                    branch,
                    rows.slice(from * (pixels / batch), count),
                    transposed,
                    windows.slice(from * (pixels / batch), count));
            branch.add(1, (_, _) -> epilogue.run(Buffers.FIRST + from * size, Buffers.FIRST + to * size));
        }
        program.joinBranches();
    }

    private void accumulate(Program branch, Matrix gradient, Matrix weights, Matrix windows) {
        Kernels kernels = branch.kernels();
        Matrix zeros = GemmLayouts.zeros(CHUNK_ROWS, taps);
        Matrix chunk = Matrix.of(branch.temporary(CHUNK_ROWS * taps), CHUNK_ROWS, taps);
        for (int row = 0; row < windows.rows.length; row += CHUNK_ROWS) {
            int first = row;
            int count = Math.min(CHUNK_ROWS, windows.rows.length - row);
            Gemm.add(branch, gradient.slice(first, count), weights, zeros, chunk, Span.NONE);
            branch.add(1, (_, _) -> {
                for (int i = 0; i < count; i++) {
                    windows.addToRow(kernels, first + i, chunk, i);
                }
            });
        }
        branch.releaseTemporaries();
    }

    /** For a geometry that has no padding. */
    static Matrix windows(Convolution geometry, float[] images) {
        int channels = geometry.images().dim(3);
        int line = geometry.images().dim(2) * channels;
        int[] origins = Layout.of(geometry.images()).windowOrigins(geometry).offsets(Buffers.FIRST);
        return new Matrix(
                images, origins, geometry.weights().dim(0), geometry.weights().dim(1) * channels, line);
    }
}
