package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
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

    private void add(RewardScale scale, float reward, boolean truncated) {
        step.rewards()[0] = reward;
        step.truncated()[0] = truncated;
        scale.add(step);
    }
}
