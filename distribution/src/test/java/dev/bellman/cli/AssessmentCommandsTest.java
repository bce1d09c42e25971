package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.store.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Baselines, findings and {@code eval.env}, as the commands take and print them. */
class AssessmentCommandsTest {
    @TempDir
    Path folder;

    @Test
    void trainAndEvalPrintBaselinesAndFindings() throws IOException {
        Path run = folder.resolve("run");
        String trained = Rl.run("train", "q-learning", "FrozenLake8x8-v1", "--steps", 500, "--out", run)
                .text();

        assertThat(trained)
                .contains(
                        "The policy's gain (95% interval)",
                        "random", "- The policy is no better than random play.", "- The reward never varies.");
        JsonNode summary = new RunFolder(run).readSummary().orElseThrow();
        JsonNode again = Rl.run("eval", run, "--json").json();
        assertThat(again.get("baselines")).isEqualTo(summary.get("baselines"));
        assertThat(again.get("actions")).isEqualTo(summary.get("actions"));
        assertThat(again.at("/actions/0/counts")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .isCloseTo(
                        again.get("episodes").asInt() * again.get("mean_length").asDouble(), within(1e-6));
    }

    @Test
    void evalEnvIsStoredAndCanBeChangedOrDropped() throws IOException {
        Path run = folder.resolve("run");
        JsonNode held = Rl.run(
                        "train",
                        "value-iteration",
                        "frozenlake",
                        "--set",
                        "env.slippery=false",
                        "--set",
                        "eval.env.slippery=true",
                        "--out",
                        run,
                        "--json")
                .json();

        assertThat(held.get("eval_environment").asText()).isEqualTo("frozenlake with slippery = true");
        assertThat(held.get("mean_return").asDouble()).isLessThan(0.5);
        assertThat(Rl.run("eval", run, "--json").json().get("mean_return")).isEqualTo(held.get("mean_return"));
        assertThat(Rl.run("resume", run, "--json").json().get("mean_return")).isEqualTo(held.get("mean_return"));
        for (String change : List.of("eval.env=null", "eval.env.slippery=false")) {
            assertThat(Rl.run("eval", run, "--set", change, "--json")
                            .json()
                            .get("mean_return")
                            .asDouble())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eval.env.slipery=true     | or eval.env.slippery?
            eval.env=cartpole         | the environment to evaluate on has observations Box
            eval.env=FrozenLake8x8-v1 | the environment to evaluate on has observations Discrete(64)
            eval.env=nowhere          | eval.env (--set)
            """)
    void aBadEvalEnvIsRefused(String setting, String message) {
        assertThat(Rl.run("train", "q-learning", "FrozenLake-v1", "--set", setting, "--out", folder.resolve("run"))
                        .refusal())
                .contains(message);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSweepRanksWhatIsScoredAlikeTogetherAndSaysWhyTrialsTie() throws IOException {
        // The goal is 14 steps away.
        String sweep =
                "base: {algorithm: q-learning, env: FrozenLake8x8-v1, steps: 500, eval.env.slippery: true, eval.step_limit: 13}\nseeds: [1]\ngrid: {env.slippery: [true, false]}\n";
        Path file = Files.writeString(folder.resolve("lake.yaml"), sweep);
        Supplier<Rl> command = () -> Rl.run("sweep", file, "--out", folder.resolve("out"), "--jobs", 1);

        assertThat(command.get().text())
                .contains("2 of 2 trials scored exactly 0", "The reward never varies.")
                .doesNotContain("Task:");
        Files.writeString(file, sweep + "minimize: cost");
        assertThat(command.get().refusal()).contains("No trial has a metric 'cost'");
        Files.writeString(file, sweep + "minimize: cost\nmaximize: profit");
        assertThat(command.get().refusal()).contains("give only one of them");
    }
}
