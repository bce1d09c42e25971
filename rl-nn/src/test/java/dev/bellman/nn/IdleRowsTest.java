package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdleRowsTest {
    private final Transitions step = Transitions.of(
            Transitions.allocate(Task.of(Box.unbounded(1), new Discrete(2)).withCopies(3))
                    .columns()
                    .with(Columns.IDLE, new boolean[3]));
    private final Batch estimates = RolloutBuffer.estimates(3);
    private final RolloutBuffer buffer = new RolloutBuffer(step.columns().with(estimates), 4);
    private final List<float[]> learned = new ArrayList<>();

    @Test
    void advantagesFollowEachStreamAndItsTime() {
        round(new float[] {1, Float.NaN, 2}, new float[] {10, 0, 20}, 2);
        round(new float[] {Float.NaN, 3, Float.NaN}, new float[] {0, 30, 0}, 1);
        round(new float[] {4, Float.NaN, 5}, new float[] {40, 0, 50}, 1);

        // Row 0 goes on to its second step, row 1 is idle at the end, and row 2's second step is left for the next
        // rollout.
        float last = 4 + 0.5f * 100 - 40;
        assertThat(learned)
                .containsExactly(
                        new float[] {1 + 0.25f * (40 + last) - 10, 2 + 0.25f * 50 - 20, 3 + 0.5f * 200 - 30, last});
        assertThat(buffer.size()).isEqualTo(1);
        assertThat(buffer.columns().floats(Columns.REWARDS)[0]).isEqualTo(5);
    }

    /** A row without a reward is idle. The next observations are worth 100, 200 and 300. */
    private void round(float[] rewards, float[] values, float elapsed) {
        for (int row = 0; row < 3; row++) {
            step.columns().flags(Columns.IDLE)[row] = Float.isNaN(rewards[row]);
            step.rewards()[row] = rewards[row];
            step.elapsed()[row] = elapsed;
            estimates.floats(RolloutBuffer.VALUES)[row] = values[row];
        }
        buffer.collect(
                step,
                estimates,
                4,
                _ -> row -> 100 * (row + 1),
                () -> learned.add(Arrays.copyOf(buffer.estimate(new AdvantageEstimator(0.5, 1, 3)), 4)));
    }
}
