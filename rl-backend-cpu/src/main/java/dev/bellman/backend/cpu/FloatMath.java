package dev.bellman.backend.cpu;

/**
 * Functions of a float in arithmetic alone. The JDK's own are either slow or round differently once compiled; these give
 * the same bits everywhere, pass NaN on, and have no branch to keep the JIT from vectorizing a loop.
 */
final class FloatMath {
    /** Adding this leaves a small number's nearest integer in the low bits of the sum. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final float LOG2_E = 1.442695f;
    private static final float LN2_HIGH = 0x1.63p-1f;
    private static final float LN2_LOW = -2.1219444e-4f;

    private FloatMath() {}

    /** Within 2e-7 of the true value, relatively; 0 where that would be nearly denormal. */
    static float exp(float x) {
        float clamped = Math.min(Math.max(x, -87.3f), 89);
        float rounded = Math.fma(clamped, LOG2_E, ROUNDER);
        float n = rounded - ROUNDER;
        float r = Math.fma(n, -LN2_LOW, Math.fma(n, -LN2_HIGH, clamped));
        // Twice the Taylor series, times half the power of two, reaches the largest floats.
        float series = Math.fma(r, 2f / 5040, 2f / 720);
        series = Math.fma(r, series, 2f / 120);
        series = Math.fma(r, series, 2f / 24);
        series = Math.fma(r, series, 2f / 6);
        series = Math.fma(r, series, 1);
        series = Math.fma(r, series, 2);
        series = Math.fma(r, series, 2);
        return series * Float.intBitsToFloat((Float.floatToRawIntBits(rounded) + 126) << 23);
    }

    /** A rational function of degree 13 over 6, with the coefficients that Eigen uses; within 4e-7, relatively. */
    static float tanh(float x) {
        float clamped = Math.min(Math.max(x, -7.9988117f), 7.9988117f);
        float square = clamped * clamped;
        float p = Math.fma(square, -2.7607684e-16f, 2.000188e-13f);
        p = Math.fma(square, p, -8.604672e-11f);
        p = Math.fma(square, p, 5.1222973e-8f);
        p = Math.fma(square, p, 1.48572235e-5f);
        p = Math.fma(square, p, 6.3726195e-4f);
        p = Math.fma(square, p, 4.8935246e-3f);
        float q = Math.fma(square, 1.1982584e-6f, 1.1853471e-4f);
        q = Math.fma(square, q, 2.2684347e-3f);
        q = Math.fma(square, q, 4.893525e-3f);
        return clamped * p / q;
    }

    static float sigmoid(float x) {
        return 1 / (1 + exp(-x));
    }

    /** {@code value} where {@code x} is positive, and otherwise 0. */
    static float wherePositive(float x, float value) {
        int bits = Float.floatToRawIntBits(x);
        int mask = (-bits & (bits - 0x7F800001) & ~bits) >> 31;
        return Float.intBitsToFloat(Float.floatToRawIntBits(value) & mask);
    }

    /** Rounds to a multiple of about 1e-33, so that a decaying average never turns denormal, which is slow. */
    static float flush(float x) {
        return (x + 0x1p-86f) - 0x1p-86f;
    }
}
