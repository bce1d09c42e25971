package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;

/**
 * A convolution and its gradients as products with the matrix of windows, which has a row for each output pixel. That
 * matrix is a view of the images: it is never built.
 */
final class Convolutions {
    /** The windows whose gradients are computed together, and added to the images' while they are in cache. */
    private static final int CHUNK_ROWS = 48;

    private final Program program;
    private final Convolution geometry;
    private final Shape padded;
    private final int pixels;
    private final int taps;
    private final int filters;

    Convolutions(Program program, Convolution geometry) {
        this.program = program;
        this.geometry = geometry;
        Shape images = geometry.images();
        this.padded = images.with(1, images.dim(1) + 2 * geometry.padHeight())
                .with(2, images.dim(2) + 2 * geometry.padWidth());
        this.filters = geometry.weights().dim(3);
        this.pixels = geometry.output().size() / filters;
        this.taps = geometry.weights().size() / filters;
    }

    /** {@code output = bias + windows * weights}. */
    void forward(float[] images, float[] weights, float[] bias, float[] output, Span epilogue) {
        Product.add(
                program,
                windows(pad(images)),
                Matrix.of(weights, taps, filters),
                Matrix.repeating(bias, pixels, filters),
                Matrix.of(output, pixels, filters),
                epilogue);
    }

    /** {@code result' = gradient' * windows}. */
    void weightGradient(float[] images, float[] gradient, float[] result, Span epilogue) {
        Matrix transposed = Matrix.of(program.temporary(filters * taps), filters, taps);
        Product.add(
                program,
                Transposition.of(program, gradient, pixels, filters),
                windows(pad(images)),
                Products.zeros(filters, taps),
                transposed,
                Span.NONE);
        Transposition.add(program, transposed.data, filters, taps, result, epilogue);
    }

    /** {@code windows += gradient * weights'}, from images of zeros. */
    void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue) {
        boolean pads = !padded.equals(geometry.images());
        float[] sums = pads ? program.temporary(padded.size()) : result;
        Matrix transposed = Transposition.of(program, weights, taps, filters);
        Matrix rows = Matrix.of(gradient, pixels, filters);
        Matrix windows = windows(sums);
        // Windows overlap, so threads take whole images, and add their windows in order.
        int batch = padded.dim(0);
        int parts = program.parts(Product.cycles(program.kernels(), pixels, filters, taps), batch);
        for (int part = 0; part < parts; part++) {
            int from = Program.boundary(part, parts, batch, 1);
            int to = Program.boundary(part + 1, parts, batch, 1);
            int size = padded.size() / batch;
            Program lane = program.lane(part);
            lane.add(1, (_, _) -> Arrays.fill(sums, Buffers.FIRST + from * size, Buffers.FIRST + to * size, 0));
            int count = (to - from) * (pixels / batch);
            accumulate(
                    lane,
                    rows.slice(from * (pixels / batch), count),
                    transposed,
                    windows.slice(from * (pixels / batch), count));
            if (!pads) {
                lane.add(1, (_, _) -> epilogue.run(Buffers.FIRST + from * size, Buffers.FIRST + to * size));
            }
        }
        program.joinLanes();
        if (pads) {
            Copies.add(program, sums, interior(), result, Layout.of(geometry.images()));
            program.addElements(geometry.images().size(), Elementwise.CYCLES, epilogue);
        }
    }

    private void accumulate(Program lane, Matrix gradient, Matrix weights, Matrix windows) {
        Kernels kernels = lane.kernels();
        Matrix zeros = Products.zeros(CHUNK_ROWS, taps);
        Matrix chunk = Matrix.of(lane.temporary(CHUNK_ROWS * taps), CHUNK_ROWS, taps);
        for (int row = 0; row < windows.rows.length; row += CHUNK_ROWS) {
            int first = row;
            int count = Math.min(CHUNK_ROWS, windows.rows.length - row);
            Product.add(lane, gradient.slice(first, count), weights, zeros, chunk, Span.NONE);
            lane.add(1, (_, _) -> {
                for (int i = 0; i < count; i++) {
                    for (int tap = 0, to = windows.rows[first + i];
                            tap < taps;
                            tap += windows.runLength, to += windows.runStride) {
                        kernels.add(chunk.data, chunk.rows[i] + tap, windows.data, to, windows.runLength);
                    }
                }
            });
        }
        lane.releaseTemporaries();
    }

    private Matrix windows(float[] images) {
        Shape output = geometry.output();
        int channels = padded.dim(3);
        int line = padded.dim(2) * channels;
        int[] origins = new Layout(
                        new int[] {output.dim(0), output.dim(1), output.dim(2)},
                        new int[] {
                            padded.dim(1) * line, geometry.strideHeight() * line, geometry.strideWidth() * channels
                        },
                        0)
                .offsets(Buffers.FIRST);
        return new Matrix(
                images, origins, geometry.weights().dim(0), geometry.weights().dim(1) * channels, line);
    }

    private float[] pad(float[] images) {
        if (padded.equals(geometry.images())) {
            return images;
        }
        float[] result = program.temporary(padded.size());
        program.addElements(padded.size(), Elementwise.CYCLES, (from, to) -> Arrays.fill(result, from, to, 0));
        Copies.add(program, images, Layout.of(geometry.images()), result, interior());
        return result;
    }

    private Layout interior() {
        return Layout.of(padded)
                .slice(1, geometry.padHeight(), geometry.images().dim(1))
                .slice(2, geometry.padWidth(), geometry.images().dim(2));
    }
}
