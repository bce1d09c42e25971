package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void trainingLeavesARunThatEvaluatesAndRunsAgain() throws IOException {
        Path run = folder.resolve("a run");
        JsonNode trained = Rl.run(
                        "train", "DQN", "CartPole-v1", "--steps", "1.5e3", "--seed", 4, "--out", run, "--json")
                .json();
        assertThat(trained.fieldNames())
                .toIterable()
                .contains("run", "steps", "updates", "train_seconds", "mean_return", "weights_sha256");
        assertThat(trained.get("steps").asLong()).isEqualTo(1500);
        assertThat(new ObjectMapper().readTree(run.resolve("summary.json").toFile()))
                .isEqualTo(trained);
        assertThat(run.toFile().list())
                .contains(
                        "config.yaml",
                        "episodes.arrow",
                        "metrics.arrow",
                        "checkpoints",
                        "policy.arrow",
                        "policy-last.arrow");

        assertThat(Rl.run("eval", run, "--json").json().get("mean_return")).isEqualTo(trained.get("mean_return"));
        assertThat(Rl.run("eval", run, "--episodes", 7, "--seed", 1, "--json")
                        .json()
                        .get("episodes")
                        .asInt())
                .isEqualTo(7);
        assertThat(Rl.run("train", "--config", run.resolve("config.yaml"), "--out", folder.resolve("again"), "--json")
                        .json()
                        .get("weights_sha256"))
                .isEqualTo(trained.get("weights_sha256"));
        assertThat(Rl.run("train", "dqn", "cartpole", "--out", run).refusal()).contains("already holds a run");
    }

    @Test
    void evalGivesAnyPolicysExactValue() throws IOException {
        assertThat(Rl.run("train", "value-iteration", "FrozenLake8x8-v1", "--out", folder.resolve("plan"), "--json")
                        .json()
                        .get("start_value")
                        .asDouble())
                .isCloseTo(0.414640, within(1e-6));
        assertThat(Rl.run("eval", folder.resolve("plan"), "--json")
                        .json()
                        .get("optimality_gap")
                        .asDouble())
                .isCloseTo(0, within(1e-6));

        Rl.run("train", "ppo", "frozenlake", "--steps", 8, "--out", folder.resolve("raw"))
                .text();
        JsonNode random = Rl.run("eval", folder.resolve("raw"), "--set", "eval.epsilon=1", "--json")
                .json();
        assertThat(random.get("optimal_start_value").asDouble()).isCloseTo(0.542026, within(1e-6));
        // The value of acting at random, solved with NumPy from Gymnasium's table.
        assertThat(random.get("start_value").asDouble()).isCloseTo(0.012356, within(1e-6));
    }

    @Test
    void theCommandLineOverridesTheFileAndTheFileThePreset() throws IOException {
        Path file = Files.writeString(
                folder.resolve("run.yaml"),
                "algorithm: {id: dqn, gamma: 0.5, batch_size: 7}\nenv: FrozenLake8x8-v1\nmemory: prioritized\nsteps: 99\n");
        Rl.run("train", "--config", file, "--set", "algorithm.gamma=0.25", "--steps", 1, "--out", folder.resolve("run"))
                .text();
        assertThat(folder.resolve("run/config.yaml"))
                .content()
                .contains("gamma: 0.25\n", "batch_size: 7\n", "\nsteps: 1\n", "id: prioritized");
    }

    @Test
    void swappingAPluginDropsOnlyTheKeysOfTheOldOne() throws IOException {
        Path file = Files.writeString(
                folder.resolve("run.yaml"), "algorithm: {id: dqn, gamma: 0.5, dueling: true}\nsteps: 1");
        Rl.run("train", "ppo", "cartpole", "--config", file, "--out", folder.resolve("run"))
                .text();
        assertThat(folder.resolve("run/config.yaml"))
                .content()
                .contains("gamma: 0.5\n")
                .doesNotContain("dueling");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            train dqm cartpole                                      | Did you mean dqn?
            train dqn cartpol                                       | Did you mean cartpole?
            train dqn cartpole --set gamma=0.9                      | Did you mean algorithm.gamma?
            train dqn cartpole --set environment=cartpole           | Did you mean env?
            train dqn cartpole --set sed=1 --steps 0                | 2 problems
            train dqn cartpole --backend cpuu                       | Did you mean cpu?
            train dqn cartpole --preset fast                        | The presets are: default
            train dqn pendulum                                      | These algorithms can: a2c, ppo, reinforce
            train value-iteration cartpole                          | These algorithms can: a2c, dqn, ppo, pqn, reinforce
            train dqn cartpole --set preprocessors=[grey]           | grey
            train dqn cartpole --set memory.capacity_steps=2e9      | memory
            train dqn cartpole --config missing.yaml                | no such file
            train dqn                                               | Name an algorithm and an environment
            train dqn cartpole --stepz 5                            | --steps
            """)
    void badInputIsRefusedBeforeAnythingIsWritten(String command, String message) {
        Path out = folder.resolve("run");
        assertThat(Rl.run(Stream.concat(Stream.of(command.split(" ")), Stream.of("--out", out))
                                .toArray())
                        .refusal())
                .contains(message);
        assertThat(out).doesNotExist();
    }

    @Test
    void aDamagedPolicyIsRefusedUntilResumingWritesItAgain() throws IOException {
        JsonNode trained = Rl.run("train", "q-learning", "frozenlake", "--steps", 500, "--out", folder, "--json")
                .json();
        Files.writeString(folder.resolve("policy.arrow"), "ARROW1");
        assertThat(Rl.run("eval", folder).refusal()).contains("policy.arrow is damaged");
        Rl.run("resume", folder).text();
        assertThat(Rl.run("eval", folder, "--json").json().get("mean_return")).isEqualTo(trained.get("mean_return"));
    }

    @Test
    void whatIsNotARunIsRefused() {
        assertThat(Rl.run("eval", folder).refusal()).contains("is not a run");
        assertThat(Rl.run("resume", folder.resolve("missing")).refusal()).contains("no such folder");
        assertThat(Rl.run().refusal()).contains("train");
    }

    @Test
    void everyPluginIsListedAndDescribed() throws IOException {
        JsonNode list = Rl.run("list", "--json").json();
        assertThat(list.get("algorithms").findValuesAsText("id"))
                .containsExactly(
                        "a2c", "bc", "dqn", "iql", "ppo", "pqn", "q-learning", "reinforce", "sac", "value-iteration");
        assertThat(list.get("broken")).isEmpty();
        for (String id : list.findValuesAsText("id")) {
            assertThat(Rl.run("describe", id).text()).startsWith(id + ": ");
        }
        assertThat(Rl.run("describe", "dqn", "--json").json().findValuesAsText("key"))
                .contains("algorithm.gamma");
        assertThat(Rl.run("describe", "dqm").refusal()).contains("Did you mean dqn?");
    }
}
