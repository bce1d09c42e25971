package dev.bellman.algo.tabular;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Planner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.core.store.Snapshot;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueIterationTest {
    private final ValueIterationProvider provider = new ValueIterationProvider();

    /** Action 0 stays and action 1 moves on; leaving the last state earns 1. */
    private static TransitionModel corridor(int length) {
        double[] start = new double[length];
        start[0] = 1;
        return new TransitionModel(start, 2, (state, action, outcomes) -> {
            boolean out = state + action == length;
            outcomes.add(1, out ? 0 : state + action, out ? 1 : 0, out);
        });
    }

    private Algorithm algorithm(TransitionModel model, double gamma) {
        return provider.create(
                Settings.of(ValueIterationSettings.class, "gamma: " + gamma),
                Task.of(new Discrete(model.states()), new Discrete(2)));
    }

    private static Planner finish(Planner planner) {
        while (!planner.sweep()) {
            assertThat(planner.updates()).isLessThan(1000);
        }
        return planner;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"discounted, 3, 0.9", "every action ties, 3, 1", "values too small for floats, 2000, 0.9"})
    void thePolicyWalksToTheReward(String situation, int length, double gamma) {
        Bench bench = new Bench(corridor(length));
        Algorithm algorithm = algorithm(bench.model(), gamma);
        Planner planner = finish((Planner) algorithm.learner(bench));

        assertThat(planner.summary().get("start_value") / Math.pow(gamma, length - 1))
                .isCloseTo(1, within(1e-9));
        Tensor values =
                bench.policy(algorithm, planner, IntStream.range(0, length).toArray());
        assertThat(IntStream.range(0, length).map(state -> Choices.best(values, null, state)))
                .containsOnly(1);
    }

    @Test
    void anIllegalActionLosesToACostlyOne() {
        Bench bench = new Bench(new TransitionModel(new double[] {1, 0}, 2, (state, action, outcomes) -> {
            if (state == 0 && action == 1) {
                outcomes.add(1, 1, -3, false);
            }
        }));
        Algorithm algorithm = algorithm(bench.model(), 0.9);
        assertThat(bench.policy(algorithm, finish((Planner) algorithm.learner(bench)), 0, 1)
                        .floats())
                .containsExactly(-1e30f, -3, 0, -1e30f);
    }

    @Test
    void aRestoredPlanGoesOnAndAFinishedOneStays() {
        Bench bench = new Bench(corridor(5));
        Algorithm algorithm = algorithm(bench.model(), 0.9);
        Planner first = (Planner) algorithm.learner(bench);
        Planner second = (Planner) algorithm.learner(bench);
        first.sweep();
        Snapshot.of(first).restore(second);
        assertThat(List.of(second.sweep(), second.sweep())).containsOnly(true);
        assertThat(second.updates()).isEqualTo(2);
    }

    @Test
    void aTaskWithoutAModelDoesNotFit() {
        assertThat(provider.misfit(Task.of(new Discrete(4), new Discrete(2)))).hasValue("it needs a transition model");
    }
}
