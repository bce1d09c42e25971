package dev.bellman.algo.reinforce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One round of learning gives the losses and weights that {@code tools/record_pytorch.py} and {@code record_gru.py} recorded. */
class PyTorchTest {
    private static final Task MASKED =
            Task.of(Box.unbounded(3), new Discrete(3)).withMasks();
    private static final String PLAIN = "target_kl: 0\n";
    private static final String COMMON = """
            gamma: 0.9
            entropy_weight: 0.05
            scale_rewards: false
            bounds_weight: 0
            offset_rate: 0
            network: {hidden: [8], activation: tanh, standardize: false}
            """;
    private static final String PPO = COMMON + """
            rollout_steps: 6
            gae_lambda: 0.8
            epochs: 4
            clip_range: 0.1
            optimizer.learning_rate: 0.02
            """;

    private static final String GRU = """
            gamma: 0.9
            entropy_weight: 0.05
            scale_rewards: false
            offset_rate: 0
            network: {hidden: [5], activation: tanh, standardize: false, recurrent: gru, recurrent_width: 4, sequence_steps: 3}
            optimizer: {learning_rate: 0.02, epsilon: 0.0001}
            """;

    private Map<String, Map<String, float[]>> recorded;

    @Test
    void reinforceOverSeveralChunks() throws IOException {
        compare("reinforce", MASKED, 1, Settings.of(ReinforceSettings.class, COMMON + """
                episodes_per_update: 44
                optimizer: {method: sgd, learning_rate: 0.5}
                """));
    }

    @Test
    void a2cWithASharedTrunk() throws IOException {
        compare("a2c", MASKED.withCopies(3), 1, Settings.of(A2cSettings.class, COMMON + """
                rollout_steps: 6
                gae_lambda: 0.8
                shared_trunk: true
                normalize_advantages: false
                optimizer: {method: rmsprop, learning_rate: 0.01, decay: 0.99, epsilon: 0.01}
                """));
    }

    @Test
    void ppoWithMasks() throws IOException {
        compare("ppo", MASKED.withCopies(3), 4, Settings.of(PpoSettings.class, PPO + PLAIN));
    }

    @Test
    void ppoWithContinuousActions() throws IOException {
        Task task = Task.of(Box.unbounded(3), Box.of(-1, 3, 3)).withCopies(3);

        compare("ppo-continuous", task, 4, Settings.of(PpoSettings.class, PPO + PLAIN));
    }

    @Test
    void reinforceWithAGruOverSeveralChunks() throws IOException {
        compare(
                "reinforce-gru",
                MASKED,
                1,
                Settings.of(ReinforceSettings.class, GRU + "episodes_per_update: 11\nshared_trunk: true"));
    }

    @Test
    void a2cWithAGruOverTwoRollouts() throws IOException {
        compare(
                "a2c-gru",
                MASKED.withCopies(3),
                2,
                Settings.of(A2cSettings.class, GRU + "rollout_steps: 6\ngae_lambda: 0.8\nshared_trunk: true"));
    }

    @Test
    void ppoWithAGruInEachNetworkOverTwoRollouts() throws IOException {
        compare("ppo-gru", MASKED.withCopies(3), 8, Settings.of(PpoSettings.class, GRU + """
                rollout_steps: 6
                gae_lambda: 0.8
                epochs: 4
                clip_range: 0.1
                target_kl: 0
                standardize_values: false
                """));
    }

    private void compare(String name, Task task, int updates, PolicySettings settings) throws IOException {
        recorded = new ObjectMapper()
                .readValue(getClass().getResourceAsStream("/pytorch/" + name + ".json"), new TypeReference<>() {});
        TestResources resources = new TestResources(task, new ReferenceBackend(), 1);
        Agent agent = (Agent) new ActorCritic(settings, task).learner(resources);
        resources.write(recorded.get("before"));

        Transitions step = Transitions.allocate(task);
        for (int row = 0; row < column("rewards").length; row += task.copies()) {
            load(row, step);
            agent.act(step.observations(), step.masks(), task.actions().batch(task.copies()));
            agent.observe(step);
        }

        assertThat(agent.updates()).isEqualTo(updates);
        recorded.get("metrics")
                .forEach((tag, value) ->
                        assertThat(agent.metrics().get(tag)).as(tag).isCloseTo(value[0], within(1e-5)));
        Map<String, float[]> weights = resources.variables();
        recorded.get("after")
                .forEach((key, after) -> assertThat(weights.get(key)).as(key).containsExactly(after, within(1e-5f)));
    }

    private void load(int first, Transitions step) {
        int floats = 3 * step.size();
        System.arraycopy(column("observations"), 3 * first, step.observations().floats(), 0, floats);
        System.arraycopy(
                column("next_observations"), 3 * first, step.nextObservations().floats(), 0, floats);
        if (step.masks() == null) {
            System.arraycopy(column("actions"), 3 * first, step.actions().floats(), 0, floats);
        } else {
            Arrays.setAll(step.actions().ints(), copy -> (int) column("actions")[first + copy]);
            IntStream.range(0, floats).forEach(i -> step.masks().bytes()[i] = (byte) column("masks")[3 * first + i]);
        }
        for (int copy = 0; copy < step.size(); copy++) {
            step.rewards()[copy] = column("rewards")[first + copy];
            step.terminated()[copy] = column("terminated")[first + copy] != 0;
            step.truncated()[copy] = column("truncated")[first + copy] != 0;
        }
    }

    private float[] column(String name) {
        return recorded.get("data").get(name);
    }
}
