package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Op;

/** Loops over buffers of one size. Each stands alone, so that the JIT compiles only those that a run uses. */
final class Elementwise {
    /** About what an element costs in a vectorized loop that waits for the cache. */
    static final double CYCLES = 0.25;

    private Elementwise() {}

    static Span unary(Op.Unary op, float[] x, float[] y) {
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
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.exp(x[i]);
                    }
                };
            case LOG ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.log(x[i]);
                    }
                };
            case SIGMOID ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = FloatMath.sigmoid(x[i]);
                    }
                };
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

    static Span binary(Op.Binary op, float[] a, float[] b, float[] y) {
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
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        y[i] = a[i] > b[i] ? 1 : 0;
                    }
                };
        };
    }

    static Span select(float[] condition, float[] a, float[] b, float[] y) {
        return (from, to) -> {
            for (int i = from; i < to; i++) {
                y[i] = condition[i] != 0 ? a[i] : b[i];
            }
        };
    }

    /** Activates {@code y} in place. */
    static Span activate(Activation activation, float[] y) {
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
            case SIGMOID -> unary(Op.Unary.SIGMOID, y, y);
            case TANH -> unary(Op.Unary.TANH, y, y);
        };
    }

    /** Turns the gradient {@code g} at an activation's output {@code y} into that at its input, in place. */
    static Span backward(Activation activation, float[] y, float[] g) {
        return switch (activation) {
            case IDENTITY -> Span.NONE;
            case RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        g[i] = g[i] * FloatMath.step(y[i]);
                    }
                };
            case LEAKY_RELU ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        g[i] = g[i] * Math.max(Math.signum(y[i]), Activation.LEAK);
                    }
                };
            case SIGMOID ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        g[i] = g[i] * (y[i] * (1 - y[i]));
                    }
                };
            case TANH ->
                (from, to) -> {
                    for (int i = from; i < to; i++) {
                        g[i] = g[i] * (1 - y[i] * y[i]);
                    }
                };
        };
    }
}
