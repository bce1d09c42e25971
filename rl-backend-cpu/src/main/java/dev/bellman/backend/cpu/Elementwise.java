package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Op;

/** Loops over buffers of one size. Each stands alone, so that the JIT compiles only those that a run uses. */
final class Elementwise {
    /** About what an element costs in a vectorized loop that waits for the cache. */
    static final double CYCLES = 0.25;

    /** Below this many elements, a vector kernel is not worth compiling. */
    private static final int MIN_VECTOR_SIZE = 256;

    private Elementwise() {}

    static Span unary(Kernels kernels, Op.Unary op, float[] x, float[] y) {
        return switch (op) {
            case NEGATE ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = -x[i];
                    }
                };
            case ABS ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = Math.abs(x[i]);
                    }
                };
            case SQRT ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = (float) Math.sqrt(x[i]);
                    }
                };
            case EXP ->
                vectorized(kernels, (from, to) -> VectorElementwise.exp(x, y, from, to), (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.exp(x[i]);
                    }
                });
            case LOG ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.log(x[i]);
                    }
                };
            case SIGMOID -> sigmoid(kernels, x, y);
            case TANH ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.tanh(x[i]);
                    }
                };
            case FLOOR ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = (float) Math.floor(x[i]);
                    }
                };
        };
    }

    static Span binary(Kernels kernels, Op.Binary op, float[] a, float[] b, float[] y) {
        return switch (op) {
            case ADD ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] + b[i];
                    }
                };
            case SUBTRACT ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] - b[i];
                    }
                };
            case MULTIPLY ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] * b[i];
                    }
                };
            case DIVIDE ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] / b[i];
                    }
                };
            case MIN ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = Math.min(a[i], b[i]);
                    }
                };
            case MAX ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = Math.max(a[i], b[i]);
                    }
                };
            case GREATER ->
                vectorized(kernels, (from, to) -> VectorElementwise.greater(a, b, y, from, to), (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] > b[i] ? 1 : 0;
                    }
                });
        };
    }

    static Span select(Kernels kernels, float[] condition, float[] a, float[] b, float[] y) {
        return vectorized(kernels, (from, to) -> VectorElementwise.select(condition, a, b, y, from, to), (from, to) -> {
            for (int i = from; i < to; i++) {
                y[i] = condition[i] != 0 ? a[i] : b[i];
            }
        });
    }

    /** Activates {@code y} in place. */
    static Span activate(Kernels kernels, Activation activation, float[] y) {
        return switch (activation) {
            case IDENTITY -> Span.NONE;
            case RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = Math.max(y[i], 0);
                    }
                };
            case LEAKY_RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = Math.max(y[i], y[i] * Activation.LEAK);
                    }
                };
            case SIGMOID -> unary(kernels, Op.Unary.SIGMOID, y, y);
            case TANH -> unary(kernels, Op.Unary.TANH, y, y);
        };
    }

    /** Turns the gradient {@code g} at an activation's output {@code y} into that at its input. The {@code result} may be {@code g}. */
    static Span backward(Activation activation, float[] y, float[] g, float[] result) {
        return switch (activation) {
            case IDENTITY -> (from, to) -> System.arraycopy(g, from, result, from, to - from);
            case RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        result[i] = g[i] * FloatMath.step(y[i]);
                    }
                };
            case LEAKY_RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        result[i] = g[i] * Math.max(Math.signum(y[i]), Activation.LEAK);
                    }
                };
            case SIGMOID ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        result[i] = g[i] * (y[i] * (1 - y[i]));
                    }
                };
            case TANH ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        result[i] = g[i] * (1 - y[i] * y[i]);
                    }
                };
        };
    }

    private static Span sigmoid(Kernels kernels, float[] x, float[] y) {
        Span negate = unary(kernels, Op.Unary.NEGATE, x, y);
        return vectorized(
                kernels,
                (from, to) -> {
                    negate.run(from, to);
                    VectorElementwise.exp(y, y, from, to);
                    for (int i = from; i < to; i++) {
                        y[i] = 1 / (1 + y[i]);
                    }
                },
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.sigmoid(x[i]);
                    }
                });
    }

    /** Runs {@code vectors} on the whole vectors of a long range, and {@code plain} on the rest. */
    private static Span vectorized(Kernels kernels, Span vectors, Span plain) {
        if (!kernels.hasVectorLoops()) {
            return plain;
        }
        int lanes = kernels.lanes();
        return (from, to) -> {
            int rest = to - from < MIN_VECTOR_SIZE ? from : to - (to - from) % lanes;
            if (rest > from) {
                vectors.run(from, rest);
            }
            plain.run(rest, to);
        };
    }
}
