package dev.bellman.backend.cpu;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The loops of {@link Elementwise} that the JIT leaves scalar, since they compare. Each gives the same bits as its plain form,
 * over a range of whole vectors. They call no helper, since a vector is boxed wherever the JIT declines to inline one.
 */
final class VectorElementwise {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();

    private VectorElementwise() {}

    /** {@link FloatMath#exp}. */
    static void exp(float[] x, float[] y, int from, int to) {
        for (int i = from; i < to; i += LANES) {
            FloatVector v = FloatVector.fromArray(SPECIES, x, i);
            VectorMask<Float> tiny = v.compare(VectorOperators.LT, FloatMath.LEAST_EXPONENT);
            // Lanes that end as 0 must not turn denormal on the way, which is slow.
            FloatVector clamped = v.blend(
                            FloatMath.MOST_EXPONENT, v.compare(VectorOperators.GT, FloatMath.MOST_EXPONENT))
                    .blend(0f, tiny);
            FloatVector rounded = clamped.fma(FloatMath.LOG2_E, FloatMath.ROUNDER);
            FloatVector n = rounded.sub(FloatMath.ROUNDER);
            FloatVector r = n.fma(
                    FloatVector.broadcast(SPECIES, -FloatMath.LN2_LOW),
                    n.fma(FloatVector.broadcast(SPECIES, -FloatMath.LN2_HIGH), clamped));
            FloatVector series = r.fma(2f / 5040, 2f / 720);
            series = r.fma(series, FloatVector.broadcast(SPECIES, 2f / 120));
            series = r.fma(series, FloatVector.broadcast(SPECIES, 2f / 24));
            series = r.fma(series, FloatVector.broadcast(SPECIES, 2f / 6));
            series = r.fma(series, FloatVector.broadcast(SPECIES, 1));
            series = r.fma(series, FloatVector.broadcast(SPECIES, 2));
            series = r.fma(series, FloatVector.broadcast(SPECIES, 2));
            FloatVector power = rounded.reinterpretAsInts()
                    .add(126)
                    .lanewise(VectorOperators.LSHL, 23)
                    .reinterpretAsFloats();
            series.mul(power).blend(0f, tiny).intoArray(y, i);
        }
    }

    static void greater(float[] a, float[] b, float[] y, int from, int to) {
        for (int i = from; i < to; i += LANES) {
            VectorMask<Float> holds = FloatVector.fromArray(SPECIES, a, i)
                    .compare(VectorOperators.GT, FloatVector.fromArray(SPECIES, b, i));
            FloatVector.broadcast(SPECIES, 0).blend(1f, holds).intoArray(y, i);
        }
    }

    static void select(float[] condition, float[] a, float[] b, float[] y, int from, int to) {
        for (int i = from; i < to; i += LANES) {
            VectorMask<Float> fails =
                    FloatVector.fromArray(SPECIES, condition, i).compare(VectorOperators.EQ, 0f);
            FloatVector.fromArray(SPECIES, a, i)
                    .blend(FloatVector.fromArray(SPECIES, b, i), fails)
                    .intoArray(y, i);
        }
    }
}
