package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FloatMathTest {
    @Test
    void expIsAccurateOverItsWholeRange() {
        double worst = 0;
        for (int i = -86_000; i <= 88_700; i++) {
            float x = i / 1000f;
            worst = Math.max(worst, Math.abs(FloatMath.exp(x) / StrictMath.exp(x) - 1));
        }
        assertThat(worst).isLessThan(2e-7);
        assertThat(FloatMath.exp(0)).isEqualTo(1);
        assertThat(FloatMath.exp(-1e30f)).isZero();
        assertThat(FloatMath.exp(88.8f)).isInfinite();
        assertThat(FloatMath.exp(Float.NaN)).isNaN();
    }

    @Test
    void tanhIsAccurateAndNeverPassesOne() {
        double worst = 0;
        float largest = 0;
        for (float x = 1e-20f; x < 100; x *= 1.00002f) {
            worst = Math.max(worst, Math.abs(FloatMath.tanh(x) / StrictMath.tanh(x) - 1));
            largest = Math.max(largest, FloatMath.tanh(x));
        }
        assertThat(worst).isLessThan(4e-7);
        assertThat(largest).isEqualTo(1);
        assertThat(FloatMath.tanh(Float.NEGATIVE_INFINITY)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(
            floats = {
                0f,
                -0f,
                1f,
                -1f,
                Float.MIN_VALUE,
                -Float.MIN_VALUE,
                Float.POSITIVE_INFINITY,
                Float.NEGATIVE_INFINITY
            })
    void stepIsTheComparison(float x) {
        assertThat(FloatMath.step(x) == 1).isEqualTo(x > 0);
        assertThat(FloatMath.step(x) == 0).isEqualTo(x <= 0);
    }

    @Test
    void logIsAccurateOverItsWholeRange() {
        double worst = 0;
        for (float x = 1e-39f; x < 1e38f; x *= 1.0003f) {
            worst = Math.max(worst, Math.abs(FloatMath.log(x) / StrictMath.log(x) - 1));
        }
        assertThat(worst).isLessThan(3e-7);
        assertThat(FloatMath.log(1)).isZero();
        assertThat(FloatMath.log(0)).isEqualTo(Float.NEGATIVE_INFINITY);
        assertThat(FloatMath.log(-1)).isNaN();
    }

    @Test
    void aDecayingAverageNeverTurnsDenormal() {
        float average = 1;
        for (int i = 0; i < 200_000; i++) {
            average = FloatMath.flush(average * 0.999f);
        }
        assertThat(average).isBetween(Float.MIN_NORMAL, 1e-30f);
    }
}
