package dev.bellman.algo.tabular;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Planner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.AlgorithmContract;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueIterationTest extends AlgorithmContract {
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

    @Override
    protected AlgorithmProvider<?> provider() {
        return provider;
    }

    private record Plan(double startValue, Tensor actionValues) {}

    private Plan plan(TransitionModel model, double gamma) {
        Task task = Task.of(new Discrete(model.states()), new Discrete(2));
        Algorithm algorithm = provider.create(Settings.of(ValueIterationSettings.class, "gamma: " + gamma), task);
        TestResources resources = new TestResources(task, new ReferenceBackend(), 1).withModel(model);
        Planner planner = (Planner) algorithm.learner(resources);
        while (!planner.sweep()) {
            assertThat(planner.updates()).isLessThan(1000);
        }
        planner.publish();
        Tensor states = Tensor.ofInts(
                Shape.of(model.states()), IntStream.range(0, model.states()).toArray());
        return new Plan(planner.summary().get("start_value"), resources.policy(algorithm, states));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"discounted, 3, 0.9", "every action ties, 3, 1", "values too small for floats, 2000, 0.9"})
    void thePolicyWalksToTheReward(String situation, int length, double gamma) {
        Plan plan = plan(corridor(length), gamma);
        assertThat(plan.startValue() / Math.pow(gamma, length - 1)).isCloseTo(1, within(1e-9));
        assertThat(IntStream.range(0, length).map(state -> Choices.best(plan.actionValues(), null, state)))
                .containsOnly(1);
    }

    @Test
    void anIllegalActionLosesToACostlyOne() {
        TransitionModel model = new TransitionModel(new double[] {1, 0}, 2, (state, action, outcomes) -> {
            if (state == 0 && action == 1) {
                outcomes.add(1, 1, -3, false);
            }
        });
        assertThat(plan(model, 0.9).actionValues().floats()).containsExactly(-1e30f, -3, 0, -1e30f);
    }

    @Test
    void aTaskWithoutAModelDoesNotFit() {
        assertThat(provider.misfit(Task.of(new Discrete(4), new Discrete(2)))).hasValue("it needs a transition model");
    }
}
