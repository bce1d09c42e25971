package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;

/**
 * A convolution and its gradients as products with the matrix of windows, which has a row for each output pixel. That
 * matrix is a view of the images: it is never built.
 */
final class Convolutions {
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
        clear(sums);
        // Within one stride's worth of taps, the windows of different pixels do not overlap.
        Product.Overlap overlap = new Product.Overlap(pixels / padded.dim(0), geometry.strideWidth() * padded.dim(3));
        Product.accumulate(
                program,
                Matrix.of(gradient, pixels, filters),
                Transposition.of(program, weights, taps, filters),
                windows(sums),
                overlap);
        if (pads) {
            Copies.add(program, sums, interior(), result, Layout.of(geometry.images()));
        }
        program.addElements(geometry.images().size(), Elementwise.CYCLES, epilogue);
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
        clear(result);
        Copies.add(program, images, Layout.of(geometry.images()), result, interior());
        return result;
    }

    private void clear(float[] buffer) {
        program.addElements(padded.size(), Elementwise.CYCLES, (from, to) -> Arrays.fill(buffer, from, to, 0));
    }

    private Layout interior() {
        return Layout.of(padded)
                .slice(1, geometry.padHeight(), geometry.images().dim(1))
                .slice(2, geometry.padWidth(), geometry.images().dim(2));
    }
}
