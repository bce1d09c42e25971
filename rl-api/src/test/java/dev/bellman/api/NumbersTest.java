package dev.bellman.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NumbersTest {
    @Test
    void aScheduleMovesAndThenStays() {
        Schedule schedule = new Schedule(1, 0.2, 100);
        assertThat(new double[] {schedule.at(0), schedule.at(25), schedule.at(100), schedule.at(1000)})
                .containsExactly(1, 0.8, 0.2, 0.2);
    }

    @Test
    void theRandomStreamIsSplitMix64() {
        // Seed 0 mixes to 0, so this is the generator's published first output.
        assertThat(new Rng(0).nextLong()).isEqualTo(0xe220a8397b1dcdafL);
    }

    @Test
    void derivedSeedsDoNotCollide() {
        Set<Long> seeds = new HashSet<>();
        for (int seed = 0; seed < 200; seed++) {
            for (int index = 0; index < 200; index++) {
                seeds.add(Rng.derive(seed, index));
            }
        }
        assertThat(seeds).hasSize(40_000);
    }

    @Test
    void runningMomentsRecoverAGaussianOfAnyScale() {
        Rng random = new Rng(3);
        RunningMoments moments = new RunningMoments(3);
        for (int i = 0; i < 50_000; i++) {
            moments.add(
                    new float[] {(float) (1e-6 * random.nextGaussian()), (float) (1e4 + random.nextGaussian()), 7}, 0);
        }
        assertThat(moments.deviation(0)).isCloseTo(1e-6, within(2e-8));
        assertThat(moments.mean(1)).isCloseTo(1e4, within(0.02));
        assertThat(moments.deviation(1)).isCloseTo(1, within(0.02));
        assertThat(moments.inverseDeviation(2)).isEqualTo(1);
    }
}
