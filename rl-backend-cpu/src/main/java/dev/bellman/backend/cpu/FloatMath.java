package dev.bellman.backend.cpu;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * Functions of a float in arithmetic alone. The JDK's own are either slow or round differently once compiled; these give
 * the same bits on every processor with FMA, and pass NaN on.
 */
final class FloatMath {
    /** Whether the processor fuses a multiplication and an addition. Without that the JDK does it in {@code BigDecimal}. */
    static final boolean HAS_FMA = hasFma();

    /** Adding this leaves a small number's nearest integer in the low bits of the sum. */
    static final float ROUNDER = 0x1.8p23f;

    static final float LOG2_E = 1.442695f;
    static final float LN2_HIGH = 0x1.63p-1f;
    static final float LN2_LOW = -2.1219444e-4f;
    static final float LEAST_EXPONENT = -87.3f;
    static final float MOST_EXPONENT = 89;

    private static final int ROOT_HALF_BITS = 0x3F3504F3;

    private FloatMath() {}

    /** {@code a * b + c}, rounded once if {@link #HAS_FMA} and otherwise twice. */
    static float fma(float a, float b, float c) {
        return HAS_FMA ? Math.fma(a, b, c) : a * b + c;
    }

    /** Within 2e-7 of the true value, relatively; 0 where that would be nearly denormal. */
    static float exp(float x) {
        if (x < LEAST_EXPONENT) {
            return 0;
        }
        float clamped = x > MOST_EXPONENT ? MOST_EXPONENT : x;
        float rounded = fma(clamped, LOG2_E, ROUNDER);
        float n = rounded - ROUNDER;
        float r = fma(n, -LN2_LOW, fma(n, -LN2_HIGH, clamped));
        // Twice the Taylor series, times half the power of two, reaches the largest floats.
        float series = fma(r, 2f / 5040, 2f / 720);
        series = fma(r, series, 2f / 120);
        series = fma(r, series, 2f / 24);
        series = fma(r, series, 2f / 6);
        series = fma(r, series, 1);
        series = fma(r, series, 2);
        series = fma(r, series, 2);
        return series * Float.intBitsToFloat((Float.floatToRawIntBits(rounded) + 126) << 23);
    }

    /** Within 3e-7 of the true value, relatively. */
    static float log(float x) {
        if (!(x >= Float.MIN_NORMAL && x <= Float.MAX_VALUE)) {
            return (float) StrictMath.log(x);
        }
        // x is a power of two times m, between the roots of 1/2 and 2, and log m is 2 artanh((m - 1) / (m + 1)).
        int bits = Float.floatToRawIntBits(x);
        int power = (bits - ROOT_HALF_BITS) >> 23;
        float m = Float.intBitsToFloat(bits - (power << 23));
        float t = (m - 1) / (m + 1);
        float square = t * t;
        float series = fma(square, 2f / 9, 2f / 7);
        series = fma(square, series, 2f / 5);
        series = fma(square, series, 2f / 3);
        series = fma(square, series, 2);
        return fma((float) power, LN2_HIGH, fma((float) power, LN2_LOW, t * series));
    }

    /** A rational function of degree 13 over 6, with the coefficients that Eigen uses; within 4e-7, relatively. */
    static float tanh(float x) {
        float clamped = Math.min(Math.max(x, -7.9988117f), 7.9988117f);
        float square = clamped * clamped;
        float p = fma(square, -2.7607684e-16f, 2.000188e-13f);
        p = fma(square, p, -8.604672e-11f);
        p = fma(square, p, 5.1222973e-8f);
        p = fma(square, p, 1.48572235e-5f);
        p = fma(square, p, 6.3726195e-4f);
        p = fma(square, p, 4.8935246e-3f);
        float q = fma(square, 1.1982584e-6f, 1.1853471e-4f);
        q = fma(square, q, 2.2684347e-3f);
        q = fma(square, q, 4.893525e-3f);
        return clamped * p / q;
    }

    static float sigmoid(float x) {
        return 1 / (1 + exp(-x));
    }

    /** 1 where {@code x} is positive, and otherwise 0. A comparison would keep a loop from being vectorized. */
    static float step(float x) {
        float sign = Math.signum(x);
        return fma(sign, sign, sign) * 0.5f;
    }

    /** Rounds to a multiple of about 1e-33, so that a decaying average never turns denormal, which is slow. */
    static float flush(float x) {
        return (x + 0x1p-86f) - 0x1p-86f;
    }

    private static boolean hasFma() {
        try {
            HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return jvm == null || Boolean.parseBoolean(jvm.getVMOption("UseFMA").getValue());
        } catch (IllegalArgumentException | LinkageError _) {
            // This JVM cannot say, and nearly all processors have it.
            return true;
        }
    }
}
