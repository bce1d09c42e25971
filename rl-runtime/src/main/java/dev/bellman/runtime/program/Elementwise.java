package dev.bellman.runtime.program;

/** The element-wise instructions, each in a loop of its own, which the JIT can vectorize. */
final class Elementwise {
    /** Where a float's tanh reaches 1. */
    private static final float SATURATED = 7.9988117f;

    private Elementwise() {}

    static void unary(Opcode opcode, float[] x, float[] out) {
        if (opcode == Opcode.TANH) {
            tanh(x, out);
            return;
        }
        for (int i = 0; i < out.length; i++) {
            out[i] = switch (opcode) {
                case NEGATE -> -x[i];
                case ABS -> Math.abs(x[i]);
                case SQRT -> (float) Math.sqrt(x[i]);
                case EXP -> (float) Math.exp(x[i]);
                case LOG -> (float) Math.log(x[i]);
                case SIGMOID -> (float) (1 / (1 + Math.exp(-x[i])));
                case FLOOR -> (float) Math.floor(x[i]);
                default -> throw new IllegalArgumentException(opcode + " does not take one operand");
            };
        }
    }

    static void binary(Opcode opcode, float[] x, float[] y, float[] out) {
        switch (opcode) {
            case ADD -> add(x, y, out);
            case SUBTRACT -> subtract(x, y, out);
            case MULTIPLY -> multiply(x, y, out);
            case DIVIDE -> divide(x, y, out);
            case MIN -> min(x, y, out);
            case MAX -> max(x, y, out);
            default -> greater(x, y, out);
        }
    }

    static void select(float[] condition, float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = condition[i] != 0 ? x[i] : y[i];
        }
    }

    /** Eigen's rational approximation, as in the cpu backend. {@link Math#tanh} would take longer than a layer's product. */
    private static void tanh(float[] x, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float t = x[i] > SATURATED ? SATURATED : x[i] < -SATURATED ? -SATURATED : x[i];
            float s = t * t;
            float high = 5.1222973e-8f + s * (-8.604672e-11f + s * (2.000188e-13f + s * -2.7607684e-16f));
            float numerator = 4.8935246e-3f + s * (6.3726195e-4f + s * (1.48572235e-5f + s * high));
            out[i] = t * numerator / (4.893525e-3f + s * (2.2684347e-3f + s * (1.1853471e-4f + s * 1.1982584e-6f)));
        }
    }

    private static void add(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = x[i] + y[i];
        }
    }

    private static void subtract(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = x[i] - y[i];
        }
    }

    private static void multiply(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = x[i] * y[i];
        }
    }

    private static void divide(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = x[i] / y[i];
        }
    }

    private static void min(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.min(x[i], y[i]);
        }
    }

    private static void max(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.max(x[i], y[i]);
        }
    }

    private static void greater(float[] x, float[] y, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = x[i] > y[i] ? 1 : 0;
        }
    }
}
