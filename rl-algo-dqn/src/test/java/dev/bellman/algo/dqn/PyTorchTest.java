package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** Ten updates give the losses and weights that {@code tools/record_pytorch.py} and {@code record_q_learning.py} recorded. */
class PyTorchTest {
    private static final Discrete ACTIONS = new Discrete(3);
    private static final Task VECTORS = Task.of(Box.unbounded(3), ACTIONS);
    private static final String COMMON = """
            batch_size: 4
            warmup_steps: 0
            train_every_steps: 1
            target_every_steps: 4
            scale_rewards: false
            offset_rate: 0
            network: {hidden: [8], filters: [2], kernels: [3], strides: [2], standardize: false}
            optimizer.max_gradient_norm: 1
            """;

    @Test
    void plainDqnWithAdam() throws IOException {
        compare("plain", VECTORS, """
                double_q: false
                dueling: false
                loss: huber
                optimizer.learning_rate: 0.01
                """);
    }

    @Test
    void doubleDuelingMaskedAndSoftWithCentredRmsProp() throws IOException {
        compare("switches", VECTORS.withMasks(), """
                double_q: true
                dueling: true
                target_mix: 0.25
                loss: squared
                optimizer: {method: centered-rmsprop, learning_rate: 0.01, decay: 0.95, epsilon: 0.001}
                """);
    }

    @Test
    void imagesWithMomentum() throws IOException {
        compare("images", Task.of(Bytes.of(2, 6, 8), ACTIONS).withHistory(2), """
                double_q: false
                dueling: false
                loss: huber
                optimizer: {method: sgd, learning_rate: 0.05}
                """);
    }

    @Test
    void quantiles() throws IOException {
        compare("quantiles", VECTORS, """
                quantiles: 5
                double_q: false
                dueling: false
                optimizer: {learning_rate: 0.01, epsilon: 0.0001}
                """);
    }

    @Test
    void doubleDuelingMaskedQuantilesWithAHuberThreshold() throws IOException {
        compare("quantiles-switches", VECTORS.withMasks(), """
                quantiles: 5
                quantile_threshold: 0.5
                double_q: true
                dueling: true
                optimizer: {learning_rate: 0.01, epsilon: 0.0001}
                """);
    }

    private void compare(String name, Task task, String yaml) throws IOException {
        Recording recorded = Recording.read(name);
        Algorithm dqn = new DqnProvider().create(Settings.of(DqnSettings.class, COMMON + yaml), task);
        TestResources resources =
                new TestResources(task, new ReferenceBackend(), 1).withMemory(_ -> new Recital(recorded));
        Agent agent = (Agent) dqn.learner(resources);
        resources.write(recorded.before());
        recorded.before().forEach((key, values) -> resources.write(Map.of(key.replace("online", "target"), values)));

        for (float loss : recorded.metrics().get("train/loss")) {
            agent.learn();
            agent.observe(Transitions.allocate(task));
            assertThat(agent.metrics().get("train/loss")).isCloseTo(loss, within(1e-5));
        }

        assertThat(agent.updates()).isEqualTo(10);
        recorded.requireSameWeights(resources);
    }

    /** Gives out the recorded batches in turn. */
    private static final class Recital implements ReplayMemory {
        private final Recording recorded;
        private int drawn;

        Recital(Recording recorded) {
            this.recorded = recorded;
        }

        @Override
        public void add(Transitions batch, int copy) {}

        @Override
        public long size() {
            return 12;
        }

        @Override
        public void sample(RandomGenerator random, ReplayBatch batch) {
            recorded.fill(batch.columns(), drawn++ % 3 * batch.size());
        }

        @Override
        public void sync(State state) {}
    }
}
