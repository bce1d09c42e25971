package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Tensor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplorerTest {
    private static final Task TASK =
            Task.of(new Discrete(1), new Discrete(1000)).withMasks();
    private static final int STEPS = 200_000;

    @ParameterizedTest
    @CsvSource({"1, 0.1", "100, 0.1", "100, 0.7", "100, 0", "100, 1"})
    void epsilonIsTheShareOfRandomStepsHoweverLongTheHolds(int longestHold, double epsilon) {
        assertThat(IntStream.of(actions(longestHold, epsilon))
                                .filter(action -> action != Explorer.GREEDY)
                                .count()
                        / (double) STEPS)
                .isCloseTo(epsilon, within(0.01));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1.5", "4, 2.083"})
    void holdsAnActionForAtLeastKStepsWithTheChanceOneInK(int longestHold, double meanHold) {
        int[] actions = actions(longestHold, 1);
        long changes = IntStream.range(1, STEPS)
                .filter(i -> actions[i] != actions[i - 1])
                .count();

        assertThat((double) STEPS / changes).isCloseTo(meanHold, within(0.02));
    }

    @Test
    void letsGoOfAnActionThatBecomesIllegal() {
        Explorer explorer = new Explorer(TASK, 100, new Rng(1));
        Tensor masks = TASK.masks(1);

        for (int step = 0; step < 500; step++) {
            int action = explorer.action(0, masks, 1);
            assertThat(masks.bytes()[action]).isOne();
            masks.bytes()[action] = 0;
        }
    }

    private static int[] actions(int longestHold, double epsilon) {
        Explorer explorer = new Explorer(TASK, longestHold, new Rng(1));
        return IntStream.range(0, STEPS)
                .map(_ -> explorer.action(0, null, epsilon))
                .toArray();
    }
}
