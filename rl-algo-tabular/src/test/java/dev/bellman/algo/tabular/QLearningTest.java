package dev.bellman.algo.tabular;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.AlgorithmContract;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QLearningTest extends AlgorithmContract {
    private static final Task TASK = Task.of(new Discrete(2), new Discrete(2)).withMasks();

    private final TestResources resources = new TestResources(TASK, new ReferenceBackend(), 1);
    private final Transitions batch = Transitions.allocate(TASK);
    private Algorithm algorithm;
    private Agent agent;

    @Override
    protected AlgorithmProvider<?> provider() {
        return new QLearningProvider();
    }

    private void start(String settings) {
        algorithm =
                new QLearningProvider().create(Settings.of(QLearningSettings.class, "gamma: 0.9\n" + settings), TASK);
        agent = (Agent) algorithm.learner(resources);
    }

    /** Shows the agent a step into state 1, and returns the action's new value. */
    private float learn(int state, int action, float reward, boolean terminated) {
        batch.observations().ints()[0] = state;
        batch.actions().ints()[0] = action;
        batch.rewards()[0] = reward;
        batch.terminated()[0] = terminated;
        batch.nextObservations().ints()[0] = 1;
        agent.observe(batch);
        agent.publish();
        return resources.policy(algorithm, Tensor.ofInts(Shape.of(1), state)).floats()[action];
    }

    private List<Integer> act(int times) {
        List<Integer> actions = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            agent.act(batch.observations(), batch.masks(), batch.actions());
            actions.add(batch.actions().ints()[0]);
        }
        return actions;
    }

    @ParameterizedTest
    @CsvSource({"false, true, 10", "true, false, 1", "true, true, 1"})
    void bootstrapsAfterATruncationButNotAfterATermination(boolean terminated, boolean truncated, float target) {
        start("");
        learn(1, 0, 10, true);
        batch.truncated()[0] = truncated;
        assertThat(learn(0, 0, 1, terminated)).isEqualTo(target);
    }

    @Test
    void theTargetLooksOnlyAtLegalActions() {
        start("");
        learn(1, 0, 9, true);
        learn(1, 1, 2, true);
        batch.nextMasks().bytes()[0] = 0;
        assertThat(learn(0, 0, 1, false)).isEqualTo(2.8f);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void neitherGreedNorExplorationTakesAnIllegalAction(int epsilon) {
        start("epsilon: " + epsilon);
        learn(0, 0, 9, true);
        batch.masks().bytes()[0] = 0;
        assertThat(act(50)).containsOnly(1);
    }

    @Test
    void tiesAreBrokenAtRandom() {
        start("epsilon: 0");
        assertThat(act(50)).containsOnly(0, 1);
        learn(0, 1, 1, true);
        assertThat(act(50)).containsOnly(1);
    }

    @Test
    void eachValueHasItsOwnFallingRate() {
        start("learning_rate_decay_updates: 1");
        assertThat(List.of(learn(0, 0, 3, true), learn(0, 0, 5, true), learn(0, 0, 10, true), learn(0, 1, 7, true)))
                .containsExactly(3f, 4f, 6f, 7f);
    }

    @Test
    void aConstantRateMovesFromTheInitialValue() {
        start("learning_rate: 0.5\nlearning_rate_decay_updates: 0\ninitial_value: 8");
        assertThat(List.of(learn(0, 0, 0, true), learn(0, 0, 0, true))).containsExactly(4f, 2f);
    }

    @Test
    void floatsAndHugeTablesDoNotFit() {
        QLearningProvider provider = new QLearningProvider();
        assertThat(provider.misfit(Task.of(Box.unbounded(4), new Discrete(2))).orElseThrow())
                .contains("discrete observations");
        assertThat(provider.misfit(Task.of(new Discrete(2), Box.unbounded(1))).orElseThrow())
                .contains("discrete actions");
        assertThat(provider.misfit(Task.of(new Discrete(Integer.MAX_VALUE), new Discrete(2)))
                        .orElseThrow())
                .contains("entries");
    }
}
