package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PqnTest {
    private static final Discrete ACTIONS = new Discrete(3);
    private static final Task VECTORS = Task.of(Box.unbounded(3), ACTIONS);
    private static final String FEED_FORWARD = """
            network: {hidden: [8], filters: [4], kernels: [3], strides: [2], standardize: false}
            optimizer: {learning_rate: 0.01, epsilon: 0.0001, max_gradient_norm: 1}
            """;

    @Test
    void matchesPyTorchThroughMasksTerminationsAndTruncations() throws IOException {
        compare(Recording.read("pqn"), VECTORS, FEED_FORWARD);
    }

    @Test
    void matchesPyTorchWithAGru() throws IOException {
        compare(Recording.read("pqn-gru"), VECTORS, """
                network: {hidden: [5], activation: tanh, layer_norm: false, standardize: false, recurrent: gru, recurrent_width: 4, sequence_steps: 3}
                optimizer: {learning_rate: 0.02, epsilon: 0.0001, max_gradient_norm: 0.5}
                """);
    }

    @Test
    void matchesPyTorchOnImagesWithLayerNormOverChannels() throws IOException {
        compare(
                Recording.read("pqn-images"),
                Task.of(Bytes.of(2, 5, 5), ACTIONS).withHistory(2),
                FEED_FORWARD);
    }

    @ParameterizedTest
    @CsvSource({"8, 100000, ''", "1, 100000, 256", "256, 100000, 16", "8, 640, 10", "256, 2000, 4"})
    void fitsItsRolloutsToTheCopiesAndTheBudget(int copies, long steps, String rollout) {
        String changes = new PqnProvider()
                .adapt(
                        Settings.of(PqnSettings.class, ""),
                        VECTORS.withCopies(copies),
                        new Budget(0, steps, OptionalInt.empty()));

        assertThat(changes).isEqualTo(rollout.isEmpty() ? "" : "algorithm.rollout_steps: " + rollout);
    }

    @Test
    void learnsValuesInTheEnvironmentsUnitsFromARunShorterThanARound() {
        Task task = Task.of(new Discrete(1), ACTIONS);
        Algorithm pqn = pqn(
                "{epochs: 300, network.hidden: [], optimizer.learning_rate: 0.02, exploration_hold_steps: 1}", task);
        try (TestResources resources = new TestResources(task, new ReferenceBackend(), 1)) {
            Agent agent = (Agent) pqn.learner(resources);
            Transitions step = Transitions.allocate(task);
            step.terminated()[0] = true;
            for (int i = 0; i < 30; i++) {
                agent.act(step.observations(), null, step.actions());
                step.rewards()[0] = 1000 * step.actions().ints()[0];
                agent.observe(step);
            }
            assertThat(agent.updates()).isZero();

            agent.finish();

            assertThat(resources.policy(pqn, step.observations()).floats())
                    .containsExactly(new float[] {0, 1000, 2000}, within(5f));
        }
    }

    private static void compare(Recording recorded, Task single, String network) {
        Task task = single.withMasks().withCopies(3);
        Algorithm pqn = pqn("""
                gamma: 0.9
                lambda: 0.7
                rollout_steps: 6
                epochs: 3
                dueling: false
                offset_rate: 0
                scale_rewards: false
                """ + network, task);
        try (TestResources resources = new TestResources(task, new ReferenceBackend(), 1)) {
            Agent agent = (Agent) pqn.learner(resources);
            resources.write(recorded.before());
            Transitions step = Transitions.allocate(task);
            int row = 0;
            for (float loss : recorded.metrics().get("train/loss")) {
                for (int i = 0; i < 6; i++, row += task.copies()) {
                    recorded.fill(step.columns(), row);
                    agent.act(step.observations(), step.masks(), task.actions().batch(task.copies()));
                    agent.observe(step);
                }
                assertThat(agent.metrics().get("train/loss")).isCloseTo(loss, within(1e-5));
            }
            assertThat(agent.updates()).isEqualTo(6);
            recorded.requireSameWeights(resources);
        }
    }

    private static Algorithm pqn(String yaml, Task task) {
        return new PqnProvider().create(Settings.of(PqnSettings.class, yaml), task);
    }
}
