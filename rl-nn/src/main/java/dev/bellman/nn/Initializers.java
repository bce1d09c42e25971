package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Parameters.Initializer;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/** First values for variables. The last axis of a shape counts a layer's outputs, and the others its inputs. */
public final class Initializers {
    private Initializers() {}

    /** The same value everywhere. */
    public static Initializer constant(double value) {
        return (shape, _) -> {
            Tensor tensor = Tensor.zeros(DataType.FLOAT, shape);
            Arrays.fill(tensor.floats(), (float) value);
            return tensor;
        };
    }

    /** Uniform between {@code -bound} and {@code bound}. */
    public static Initializer uniform(double bound) {
        return (shape, random) -> {
            float[] values = new float[shape.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = (float) random.nextDouble(-bound, bound);
            }
            return Tensor.ofFloats(shape, values);
        };
    }

    /** A random matrix whose rows or columns, whichever are fewer, are orthogonal and of length {@code gain}. */
    public static Initializer orthogonal(double gain) {
        return (shape, random) -> {
            int outputs = shape.dim(-1);
            int inputs = shape.size() / outputs;
            float[][] tall =
                    rotatedIdentity(Math.max(inputs, outputs), Math.min(inputs, outputs), (float) gain, random);
            float[] values = new float[shape.size()];
            for (int in = 0; in < inputs; in++) {
                for (int out = 0; out < outputs; out++) {
                    values[in * outputs + out] = inputs >= outputs ? tall[in][out] : tall[out][in];
                }
            }
            return Tensor.ofFloats(shape, values);
        };
    }

    /**
     * Rotates random pairs of rows. That keeps the columns orthogonal, and each round spreads an element over twice as many
     * rows, so the cost is a few dozen passes where a QR decomposition makes one for every column.
     */
    private static float[][] rotatedIdentity(int rows, int columns, float gain, Rng random) {
        float[][] matrix = new float[rows][columns];
        for (int i = 0; i < columns; i++) {
            matrix[i][i] = random.nextInt(2) == 0 ? gain : -gain;
        }
        int[] order = IntStream.range(0, rows).toArray();
        int rounds = 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(rows)) + 2;
        for (int round = 0; round < rounds; round++) {
            random.shuffle(order);
            for (int i = 1; i < rows; i += 2) {
                double share = random.nextDouble(0.25, 0.75);
                rotate(matrix[order[i - 1]], matrix[order[i]], (float) Math.sqrt(share), (float) Math.sqrt(1 - share));
            }
        }
        return matrix;
    }

    private static void rotate(float[] xs, float[] ys, float cos, float sin) {
        for (int i = 0; i < xs.length; i++) {
            float x = xs[i];
            float y = ys[i];
            xs[i] = cos * x - sin * y;
            ys[i] = sin * x + cos * y;
        }
    }
}
