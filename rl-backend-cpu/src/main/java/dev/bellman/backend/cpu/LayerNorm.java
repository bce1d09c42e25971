package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;

/**
 * Layer normalization and its gradient, a row at a time. Element j of a row goes to partial sum {@code j % SUMS}, and those
 * are added in pairs, so vector width does not change the order. Each loop here goes on from where that of {@link VectorLayerNorm} stopped.
 */
final class LayerNorm {
    static final int SUMS = 16;

    private static final int FIRST = Buffers.FIRST;
    private static final int ROW_CYCLES = 60;

    private final Program program;
    private final float[] x;
    private final float[] gain;
    private final int rows;
    private final int width;
    /** The columns that are done in vectors. */
    private final int whole;

    LayerNorm(Program program, float[] x, Shape shape, float[] gain) {
        this.program = program;
        this.x = x;
        this.gain = gain;
        rows = shape.dim(0);
        width = shape.dim(1);
        whole = program.kernels().hasVectorLoops() ? width - width % SUMS : 0;
    }

    void forward(float[] bias, float[] y, Span epilogue) {
        add((from, to, sums) -> {
            for (int at = from; at < to; at += width) {
                normalize(at, bias, y, sums);
            }
            epilogue.run(from, to);
        });
    }

    void gradient(float[] gradient, float[] result) {
        add((from, to, sums) -> {
            for (int at = from; at < to; at += width) {
                differentiate(at, gradient, result, sums);
            }
        });
    }

    private void add(Rows work) {
        int parts = program.parts(rows * (ROW_CYCLES + 2 * Elementwise.CYCLES * width), rows);
        program.add(
                parts,
                (part, scratch) -> work.run(
                        FIRST + Program.boundary(part, parts, rows, 1) * width,
                        FIRST + Program.boundary(part + 1, parts, rows, 1) * width,
                        scratch.floats));
    }

    private void normalize(int at, float[] bias, float[] y, float[] sums) {
        float mean = mean(at, sums);
        float scale = scale(at, mean, sums);
        if (whole > 0) {
            VectorLayerNorm.normalize(x, at, whole, mean, scale, gain, bias, y);
        }
        for (int j = whole; j < width; j++) {
            y[at + j] = FloatMath.fma((x[at + j] - mean) * scale, gain[FIRST + j], bias[FIRST + j]);
        }
    }

    private void differentiate(int at, float[] gradient, float[] result, float[] sums) {
        float mean = mean(at, sums);
        float scale = scale(at, mean, sums);
        if (whole > 0) {
            VectorLayerNorm.sumGradients(x, at, whole, mean, gain, gradient, sums);
        } else {
            Arrays.fill(sums, FIRST, FIRST + 2 * SUMS, 0);
        }
        for (int j = whole; j < width; j++) {
            float atScore = gradient[at + j] * gain[FIRST + j];
            int sum = FIRST + j % SUMS;
            sums[sum] += atScore;
            sums[sum + SUMS] = FloatMath.fma(atScore, x[at + j] - mean, sums[sum + SUMS]);
        }
        float shift = average(sums, FIRST);
        float slope = -average(sums, FIRST + SUMS) * scale * scale;
        if (whole > 0) {
            VectorLayerNorm.differentiate(x, at, whole, mean, scale, shift, slope, gain, gradient, result);
        }
        for (int j = whole; j < width; j++) {
            result[at + j] = FloatMath.fma(x[at + j] - mean, slope, gradient[at + j] * gain[FIRST + j] - shift) * scale;
        }
    }

    private float mean(int at, float[] sums) {
        if (whole > 0) {
            VectorLayerNorm.sum(x, at, whole, sums);
        } else {
            Arrays.fill(sums, FIRST, FIRST + SUMS, 0);
        }
        for (int j = whole; j < width; j++) {
            sums[FIRST + j % SUMS] += x[at + j];
        }
        return average(sums, FIRST);
    }

    /** One over the row's deviation. */
    private float scale(int at, float mean, float[] sums) {
        if (whole > 0) {
            VectorLayerNorm.sumSquares(x, at, whole, mean, sums);
        } else {
            Arrays.fill(sums, FIRST, FIRST + SUMS, 0);
        }
        for (int j = whole; j < width; j++) {
            float centred = x[at + j] - mean;
            sums[FIRST + j % SUMS] = FloatMath.fma(centred, centred, sums[FIRST + j % SUMS]);
        }
        return 1 / (float) Math.sqrt(average(sums, FIRST) + Op.LayerNorm.EPSILON);
    }

    private float average(float[] sums, int at) {
        return ((four(sums, at) + four(sums, at + 4)) + (four(sums, at + 8) + four(sums, at + 12))) / (float) width;
    }

    private static float four(float[] sums, int at) {
        return (sums[at] + sums[at + 1]) + (sums[at + 2] + sums[at + 3]);
    }

    /** Work on the whole rows between two indexes, with room for partial sums. */
    @FunctionalInterface
    private interface Rows {
        void run(int from, int to, float[] sums);
    }
}
