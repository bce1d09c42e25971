package dev.bellman.backend.cpu;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The loops of {@link LayerNorm} over the first {@code count} columns, a multiple of {@link LayerNorm#SUMS}, of the row that begins {@code at}. */
final class VectorLayerNorm {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();
    private static final int SUMS = LayerNorm.SUMS;
    private static final int FIRST = Buffers.FIRST;

    private VectorLayerNorm() {}

    static void sum(float[] x, int at, int count, float[] sums) {
        for (int lane = 0; lane < SUMS; lane += LANES) {
            FloatVector sum = FloatVector.zero(SPECIES);
            for (int j = lane; j < count; j = next(j, SUMS)) {
                sum = sum.add(FloatVector.fromArray(SPECIES, x, at + j));
            }
            sum.intoArray(sums, FIRST + lane);
        }
    }

    static void sumSquares(float[] x, int at, int count, float mean, float[] sums) {
        for (int lane = 0; lane < SUMS; lane += LANES) {
            FloatVector sum = FloatVector.zero(SPECIES);
            for (int j = lane; j < count; j = next(j, SUMS)) {
                FloatVector centred = FloatVector.fromArray(SPECIES, x, at + j).sub(mean);
                sum = centred.fma(centred, sum);
            }
            sum.intoArray(sums, FIRST + lane);
        }
    }

    static void sumGradients(float[] x, int at, int count, float mean, float[] gain, float[] gradient, float[] sums) {
        for (int lane = 0; lane < SUMS; lane += LANES) {
            FloatVector sum = FloatVector.zero(SPECIES);
            FloatVector products = FloatVector.zero(SPECIES);
            for (int j = lane; j < count; j = next(j, SUMS)) {
                FloatVector atScores = FloatVector.fromArray(SPECIES, gradient, at + j)
                        .mul(FloatVector.fromArray(SPECIES, gain, FIRST + j));
                sum = sum.add(atScores);
                products =
                        atScores.fma(FloatVector.fromArray(SPECIES, x, at + j).sub(mean), products);
            }
            sum.intoArray(sums, FIRST + lane);
            products.intoArray(sums, FIRST + SUMS + lane);
        }
    }

    static void normalize(
            float[] x, int at, int count, float mean, float scale, float[] gain, float[] bias, float[] y) {
        for (int j = 0; j < count; j = next(j, LANES)) {
            FloatVector.fromArray(SPECIES, x, at + j)
                    .sub(mean)
                    .mul(scale)
                    .fma(
                            FloatVector.fromArray(SPECIES, gain, FIRST + j),
                            FloatVector.fromArray(SPECIES, bias, FIRST + j))
                    .intoArray(y, at + j);
        }
    }

    static void differentiate(
            float[] x,
            int at,
            int count,
            float mean,
            float scale,
            float shift,
            float slope,
            float[] gain,
            float[] gradient,
            float[] result) {
        for (int j = 0; j < count; j = next(j, LANES)) {
            FloatVector shifted = FloatVector.fromArray(SPECIES, gradient, at + j)
                    .mul(FloatVector.fromArray(SPECIES, gain, FIRST + j))
                    .sub(shift);
            FloatVector.fromArray(SPECIES, x, at + j)
                    .sub(mean)
                    .fma(FloatVector.broadcast(SPECIES, slope), shifted)
                    .mul(scale)
                    .intoArray(result, at + j);
        }
    }

    /** The mask keeps the JIT from unrolling the loop, whose set-up would cost more than a short row does. */
    private static int next(int index, int step) {
        return (index + step) & Buffers.INDEX_MASK;
    }
}
