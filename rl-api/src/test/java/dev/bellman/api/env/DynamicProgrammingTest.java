package dev.bellman.api.env;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.BellmanException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DynamicProgrammingTest {
    /** Action 0 stays and action 1 moves on; leaving the last state earns 1. */
    private static TransitionModel corridor(int length, double rewardForStaying) {
        double[] start = new double[length];
        start[0] = 1;
        return new TransitionModel(start, 2, (state, action, outcomes) -> {
            if (action == 0) {
                outcomes.add(1, state, rewardForStaying, false);
            } else {
                boolean last = state == length - 1;
                outcomes.add(1, last ? 0 : state + 1, last ? 1 : 0, last);
            }
        });
    }

    @Test
    void optimalValuesDiscountTheWayToTheReward() {
        assertThat(DynamicProgramming.optimalValues(corridor(3, 0), 0.9))
                .containsExactly(new double[] {0.81, 0.9, 1}, within(1e-12));
        assertThat(DynamicProgramming.optimalValues(corridor(3, 0.5), 0.9))
                .containsExactly(new double[] {5, 5, 5}, within(1e-8));
    }

    @Test
    void aRandomPolicyIsWorthItsExpectation() {
        assertThat(DynamicProgramming.policyValues(corridor(1, 0), 0.9, new double[] {0.5, 0.5})[0])
                .isCloseTo(0.5 / 0.55, within(1e-10));
    }

    @Test
    void tinyValuesSettleAsExactlyAsLargeOnes() {
        double[] halves = new double[2 * 500];
        Arrays.fill(halves, 0.5);
        double expected = Math.pow(0.45 / 0.55, 499) * 0.5 / 0.55;
        assertThat(DynamicProgramming.policyValues(corridor(500, 0), 0.9, halves)[0] / expected)
                .isCloseTo(1, within(1e-8));
    }

    @Test
    void undiscountedTiesGoToTheActionThatGetsSomewhere() {
        DynamicProgramming plan = new DynamicProgramming(corridor(3, 0), 1);
        assertThat(List.of(plan.sweep(), plan.sweep())).containsExactly(1.0, 0.0);
        assertThat(plan.actionValue(0, 0)).isEqualTo(plan.actionValue(0, 1));
        assertThat(IntStream.range(0, 3).map(plan::bestAction)).containsOnly(1);
    }

    @Test
    void anIllegalActionIsNotWorthZero() {
        TransitionModel model = new TransitionModel(new double[] {1, 0}, 2, (state, action, outcomes) -> {
            if (state == 0 && action == 1) {
                outcomes.add(1, 1, -3, false);
            }
        });
        assertThat(DynamicProgramming.optimalValues(model, 0.9)).containsExactly(-3, 0);
    }

    @Test
    void valuesWithoutALimitAreRefused() {
        assertThatThrownBy(() -> DynamicProgramming.optimalValues(corridor(1, 1), 1))
                .isInstanceOf(BellmanException.class)
                .hasMessageContaining("Lower algorithm.gamma");
    }
}
