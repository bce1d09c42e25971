package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.space.Discrete;
import org.junit.jupiter.api.Test;

class RewardScaleTest {
    private final Transitions step = Transitions.allocate(Task.of(new Discrete(1), new Discrete(1)));

    @Test
    void aRareRewardIsItsOwnUnit() {
        RewardScale scale = new RewardScale(1, 0);
        add(scale, 0, false);
        assertThat(scale.unit()).isEqualTo(1);

        add(scale, -0.001f, false);
        add(scale, 0, false);
        assertThat(scale.unit()).isEqualTo(0.001f);
    }

    @Test
    void aSumStartsAnewWithEachEpisode() {
        RewardScale scale = new RewardScale(1, 0.5);

        add(scale, 2, false);
        add(scale, 2, true);
        add(scale, 2, false);

        assertThat(scale.unit()).isEqualTo((float) Math.sqrt((4 + 9 + 4) / 3.0));
    }

    @Test
    void aFarRewardCountsInFullOnlyOnceItHasRecurred() {
        RewardScale scale = new RewardScale(1, 0);
        for (int i = 0; i < 1000; i++) {
            add(scale, i % 2, true);
        }

        add(scale, -1e4f, true);
        assertThat(scale.adjust(-1e4)).isEqualTo(-20);
        assertThat(scale.unit()).isLessThan(2);

        add(scale, -1e4f, true);
        assertThat(scale.adjust(-1e4)).isEqualTo(-1e4);
        assertThat(scale.isHeavyTailed()).isTrue();
    }

    @Test
    void anEarlierScaleIsForgottenWithin50000Steps() {
        RewardScale scale = new RewardScale(1, 0);
        for (int i = 0; i < 60_000; i++) {
            add(scale, (i < 10_000 ? 1e9f : 1) * (i % 2), true);
        }

        assertThat(scale.unit()).isEqualTo(1);
    }

    @Test
    void aLevelIsSubtractedFromEachRewardOfAReturnUntilAnEpisodeEndsEarly() {
        RewardScale scale = new RewardScale(1, new Horizon(3, 0.5));
        for (int i = 0; i < 100; i++) {
            step.terminated()[0] = i % 5 == 4;
            add(scale, 1000 + i % 2, false);
        }
        ReplayBatch batch = ReplayBatch.allocate(Task.of(new Discrete(1), new Discrete(1)), 3);
        double level = -scale.adjust(1000) + 1000;
        System.arraycopy(new float[] {1001, 1500, 1751}, 0, batch.returns().floats(), 0, 3);

        scale.adjust(batch);

        assertThat(level).isBetween(1000.0, 1001.0);
        assertThat(batch.returns().floats())
                .containsExactly((float) (1001 - level), (float) (1500 - 1.5 * level), (float) (1751 - 1.75 * level));

        add(scale, 1000, false);
        assertThat(scale.adjust(1000)).isEqualTo(1000);
    }

    private void add(RewardScale scale, float reward, boolean truncated) {
        step.rewards()[0] = reward;
        step.truncated()[0] = truncated;
        scale.add(step);
    }
}
