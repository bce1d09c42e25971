package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellman.api.Rng;
import java.util.function.DoubleSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RobustMomentsTest {
    @Property(seed = "1", tries = 30)
    void aSentinelOfAnyFrequencyIsLeftOut(
            @ForAll @IntRange(max = 90) int percent, @ForAll @IntRange(min = -20, max = 20) int exponent) {
        RobustMoments moments = new RobustMoments(1);
        Rng random = new Rng(percent);
        double scale = Math.pow(10, exponent);

        add(
                moments,
                20_000,
                () -> random.nextInt(100) < percent ? Float.MAX_VALUE : scale * (3 + random.nextGaussian()));

        assertThat(moments.mean(0) / scale).isCloseTo(3, within(0.15));
        assertThat(moments.inverseDeviation(0) * scale).isCloseTo(1, within(0.1));
    }

    @Test
    void aRareFlagIsNoOutlier() {
        RobustMoments moments = new RobustMoments(1);
        Rng random = new Rng(1);

        add(moments, 200_000, () -> random.nextInt(100) == 0 ? 1000 : 0);

        assertThat(moments.mean(0)).isCloseTo(10, withinPercentage(20));
    }

    @Test
    void aSpikeInAConstantElementIsForgottenWithin50000Steps() {
        RobustMoments moments = new RobustMoments(1);
        Rng random = new Rng(1);
        add(moments, 100_000, () -> 0);
        add(moments, 1000, () -> 1e9);
        add(moments, 10_000, () -> 0);

        add(moments, 50_000, random::nextDouble);

        assertThat(1 / moments.inverseDeviation(0)).isBetween(0.25, 2.0);
    }

    @Test
    void aSlowElementOfManyCopiesKeepsItsWholeRange() {
        RobustMoments moments = new RobustMoments(1);

        for (int step = 0; step < 10_000; step++) {
            for (int copy = 0; copy < 256; copy++) {
                moments.add(new float[] {step % 1000}, 0, 256);
            }
        }

        assertThat(1 / moments.inverseDeviation(0)).isCloseTo(1000 / Math.sqrt(12), withinPercentage(10));
    }

    private static void add(RobustMoments moments, int count, DoubleSupplier values) {
        for (int i = 0; i < count; i++) {
            moments.add(new float[] {(float) values.getAsDouble()}, 0, 1);
        }
    }
}
