package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A convolution and its gradients: pads the images, and leaves the arithmetic to a {@link Method}. */
final class Convolutions {
    /** A way to convolve images that need no padding. An epilogue runs on each finished range of a result. */
    sealed interface Method permits DistinctWindows, Im2col, Winograd {
        void forward(Images images, float[] weights, float[] bias, float[] output, Span epilogue);

        /** Takes the weights with their filters first. */
        void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue);

        /** Gives the gradient with its filters first, in a temporary buffer. */
        float[] weightGradient(Images images, float[] gradient);
    }

    private final Program program;
    private final Convolution geometry;
    private final Shape padded;
    private final Method method;
    private final int taps;
    private final int filters;

    private Convolutions(Program program, Convolution geometry, @Nullable Windows windows) {
        this.program = program;
        this.geometry = geometry;
        Shape images = geometry.images();
        padded = images.with(1, images.dim(1) + 2 * geometry.padHeight())
                .with(2, images.dim(2) + 2 * geometry.padWidth());
        Convolution plain =
                new Convolution(padded, geometry.weights(), geometry.strideHeight(), geometry.strideWidth(), 0, 0);
        if (windows == null) {
            method = Winograd.suits(geometry) ? new Winograd(program, plain) : new Im2col(program, plain);
        } else {
            method = new DistinctWindows(program, plain, windows);
        }
        filters = geometry.weights().dim(3);
        taps = geometry.weights().size() / filters;
    }

    /** Lets {@code work} add its steps. With numbered windows it does so twice, and each batch runs the steps that suit it. */
    static void add(Program program, Convolution geometry, Optional<Windows> windows, Consumer<Convolutions> work) {
        Runnable all = () -> work.accept(new Convolutions(program, geometry, null));
        windows.ifPresentOrElse(
                numbered -> {
                    program.addIf(numbered::repeat, () -> work.accept(new Convolutions(program, geometry, numbered)));
                    program.addIf(() -> !numbered.repeat(), all);
                },
                all);
    }

    /** Whether the convolution and its weights' gradient can be given their {@link Images} as frames. */
    static boolean takesFrames(Convolution geometry) {
        return Winograd.suits(geometry) && geometry.padHeight() == 0 && geometry.padWidth() == 0;
    }

    void forward(Images images, float[] weights, float[] bias, float[] output, Span epilogue) {
        method.forward(pad(images), weights, bias, output, epilogue);
    }

    void weightGradient(Images images, float[] gradient, float[] result, Span epilogue) {
        Transposition.add(
                program,
                Matrix.of(method.weightGradient(pad(images), gradient), filters, taps),
                Matrix.of(result, taps, filters),
                epilogue);
    }

    void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue) {
        float[] transposed = Transposition.of(program, weights, taps, filters).data;
        if (padded.equals(geometry.images())) {
            method.imageGradient(transposed, gradient, result, epilogue);
            return;
        }
        float[] sums = program.temporary(padded.size());
        method.imageGradient(transposed, gradient, sums, Span.NONE);
        Copies.add(program, sums, interior(), result, Layout.of(geometry.images()));
        program.addElements(geometry.images().size(), Elementwise.CYCLES, epilogue);
    }

    private Images pad(Images images) {
        if (padded.equals(geometry.images())) {
            return images;
        }
        float[] result = program.temporary(padded.size());
        program.addElements(padded.size(), Elementwise.CYCLES, (from, to) -> Arrays.fill(result, from, to, 0));
        Copies.add(program, images.floats(), Layout.of(geometry.images()), result, interior());
        return new Images(result);
    }

    private Layout interior() {
        return Layout.of(padded)
                .slice(1, geometry.padHeight(), geometry.images().dim(1))
                .slice(2, geometry.padWidth(), geometry.images().dim(2));
    }
}
