package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.store.RunFolder;
import dev.bellman.sweep.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
    private static final String BASE =
            "base: {algorithm: q-learning, env: frozenlake, steps: 2000, eval.final_episodes: 20}\n";

    @TempDir
    Path folder;

    @Test
    void trialsAreTheRunsThatTrainMakesAndASecondSweepRunsOnlyWhatIsLeft() throws IOException {
        Path base = Files.writeString(
                folder.resolve("base.yaml"), "algorithm: dqn\nenv: cartpole\nsteps: 1200\neval.final_episodes: 5\n");
        String sweep = "base: base.yaml\ngrid: {algorithm: {gamma: [0.9, 0.99]}}\nseeds: ";
        JsonNode first = sweep(sweep + "[1]").json();
        Path kept = Path.of(first.at("/settings/0/trials/0/run").asText());
        FileTime written = Files.getLastModifiedTime(kept.resolve("summary.json"));

        Rl again = sweep(sweep + "[1, -2]");

        assertThat(again.err()).contains("Running 2 of 4 trials");
        assertThat(Files.getLastModifiedTime(kept.resolve("summary.json"))).isEqualTo(written);
        for (JsonNode row : again.json().get("settings")) {
            for (JsonNode trial : row.get("trials")) {
                assertThat(hash(trial))
                        .isEqualTo(train(
                                "--config",
                                base,
                                "--seed=" + trial.get("seed"),
                                "--set",
                                "algorithm.gamma="
                                        + row.at("/setting/algorithm.gamma").asText()));
            }
        }
        assertThat(train("--config", again.json().get("best").asText()))
                .isEqualTo(hash(again.json().at("/settings/0/trials/0")));
        assertThat(out().toFile().list()).contains("report.html", "results.arrow", "trials.arrow");
    }

    @Test
    void trialsThatThrowOrEndTheirJvmAreRowsAndCanBeRetried() throws IOException {
        Path plugin = PluginTest.jar(folder, "belt", "\"A conveyor\"", "");
        String sweep =
                "base: {algorithm: q-learning, env: belt, steps: 100, copies: 1}\nseeds: [1]\ngrid: {env.fail_at: [-7, 50, 0]}";
        JsonNode rows = sweep(sweep, "--plugins", plugin, "--jobs", 1).json().get("settings");
        assertThat(rows.at("/0/iqm").asDouble()).isEqualTo(1);
        assertThat(rows.at("/1/trials/0/failure").asText()).contains("ended with status 7");
        assertThat(rows.at("/2/trials/0/failure").asText()).contains("the belt snapped");
        assertThat(sweep(sweep, "--plugins", plugin).err()).contains("Running 0 of 3");

        Rl hopeless = sweep(sweep.replace("-7, 50, 0", "50"), "--plugins", plugin, "--retry-failed");
        assertThat(hopeless.err()).contains("Running 1 of 1");
        assertThat(hopeless.status()).isEqualTo(Main.FAILED);
        assertThat(out().resolve("best.yaml")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            grid: {algorithm.gamma: [0.9, 1.5]}                 | With algorithm.gamma = '1.5'
            grid: {algorithm.gama: [0.9]}                       | Did you mean algorithm.gamma
            grid: {env: [frozenlake, cartpole]}                 | cannot work on cartpole
            grid: {algorithm.gamma: [0.9, 0.90]}                | give the same settings
            grid: {seed: [1, 2]}                                | under 'seeds'
            grid: {env: [paddle], algorithm: [dqn], memory.capacity_steps: [1000, 1000000000]} | A replay memory of
            """)
    void aBadValueAnywhereIsRefusedBeforeAnyTrial(String grid, String message) throws IOException {
        assertThat(sweep(BASE + "seeds: [1]\n" + grid).refusal()).contains(message);
        assertThat(out()).doesNotExist();
    }

    @Test
    void aSeedOnTheCommandLineIsNotIgnored() throws IOException {
        assertThat(sweep(BASE + "seeds: [1]", "--set", "seed=2").refusal()).contains("seed (--set): list the seeds");
    }

    @Test
    void anUnfinishedTrialCarriesOnWithTheNewThreads() throws IOException {
        Path run = Path.of(sweep(BASE + "seeds: [1]", "--threads", 1)
                .json()
                .at("/settings/0/trials/0/run")
                .asText());
        Files.delete(run.resolve("summary.json"));
        assertThat(sweep(BASE + "seeds: [1]", "--threads", 3).err()).contains("Resuming");
        assertThat(new RunFolder(run)
                        .readSummary()
                        .orElseThrow()
                        .at("/hardware/threads")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void aFolderThatHoldsSomethingElseIsLeftAlone() throws IOException {
        Files.writeString(Files.createDirectory(out()).resolve("report.html"), "mine");
        assertThat(sweep(BASE + "seeds: [1]").refusal()).contains("holds no sweep");
        assertThat(out().toFile().list()).containsExactly("report.html");
    }

    @Test
    void aSweepHasOneRunner() throws IOException {
        Path file = Files.writeString(folder.resolve("first.yaml"), BASE + "seeds: [1]");
        try (Sweep first = new Sweep(file, out(), Catalog.builtIn(), List.of(), true, false)) {
            Rl second = sweep(BASE + "seeds: [1]");
            assertThat(second.status()).isEqualTo(Main.FAILED);
            assertThat(second.err())
                    .isEqualToIgnoringNewLines("rl: Another process is running the sweep in " + first.folder());
        }
    }

    private Rl sweep(String yaml, Object... more) throws IOException {
        Path file = Files.writeString(folder.resolve("sweep.yaml"), yaml);
        return Rl.run(Stream.concat(Stream.of("sweep", file, "--out", out(), "--json"), Stream.of(more))
                .toArray());
    }

    private String train(Object... arguments) throws IOException {
        return Rl.run(Stream.concat(
                                Stream.of("train", "--json", "--out", Files.createTempDirectory(folder, "alone")),
                                Stream.of(arguments))
                        .toArray())
                .json()
                .get("weights_sha256")
                .asText();
    }

    private Path out() {
        return folder.resolve("out");
    }

    private static String hash(JsonNode trial) {
        return new RunFolder(Path.of(trial.get("run").asText()))
                .readSummary()
                .orElseThrow()
                .get("weights_sha256")
                .asText();
    }
}
