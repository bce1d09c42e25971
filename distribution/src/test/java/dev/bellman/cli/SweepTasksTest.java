package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.sweep.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only returns of one task and one code are ranked together. */
class SweepTasksTest {
    private static final String SIM =
            "base: {algorithm: q-learning, env: sim, steps: 200, eval.final_episodes: 2}\nseeds: [1]\n";

    @TempDir
    Path folder;

    @Test
    void aRebuiltPluginIsTrainedAnewAndTheSameSourceIsNot() throws IOException {
        Path jar = TestPlugin.build(folder, "", "reward *= 5");
        Path first = Path.of(sweep(SIM + "grid: {algorithm.gamma: [0.9]}", "--plugins", jar)
                .json()
                .at("/settings/0/trials/0/run")
                .asText());
        Path moved = TestPlugin.build(folder.resolve("elsewhere"), "", "reward *= 5");
        assertThat(sweep(SIM + "grid: {algorithm.gamma: [0.9]}", "--plugins", moved)
                        .err())
                .contains("Running 0 of 1");

        TestPlugin.build(folder, "", "reward *= 500");
        Rl again = sweep(SIM + "grid: {algorithm.gamma: [0.9, 0.8]}", "--plugins", jar);
        assertThat(again.err()).contains("has changed since earlier trials", "Running 2 of 2");
        assertThat(again.json().findValues("iqm"))
                .extracting(JsonNode::asDouble)
                .containsExactly(500.0, 500.0);
        assertThat(first.resolve("summary.json")).exists();

        Path second = Path.of(again.json().at("/settings/0/trials/0/run").asText());
        assertThat(Rl.run("report", first, second, "--out", folder.resolve("both.html"))
                        .err())
                .contains("2 tasks", "build = ");
    }

    @Test
    void aChangedDataFileIsTrainedAnew() throws IOException {
        Path jar = TestPlugin.build(folder, "", "");
        Path data = Files.writeString(folder.resolve("prices.csv"), "1");
        String yaml = SIM + "grid: {env.data: [prices.csv]}";
        sweep(yaml, "--plugins", jar).text();
        assertThat(pending(yaml, jar)).isEmpty();
        Files.writeString(data, "2");
        assertThat(pending(yaml, jar)).contains("has changed");
    }

    @Test
    void trialsWithNoFingerprintCountOnlyAsAWholeSweepOfAnUnchangedPlugin() throws IOException {
        Path jar = TestPlugin.build(folder, "", "");
        Path setting = Path.of(sweep(SIM, "--plugins", jar)
                        .json()
                        .at("/settings/0/trials/0/run")
                        .asText())
                .getParent();
        Path old = Files.move(setting, setting.resolveSibling("0123456789ab"));
        // An earlier release had other defaults.
        Path settings = old.resolve("settings.yaml");
        Files.writeString(settings, Files.readString(settings).replaceFirst("gamma: .*", "gamma: 0.123"));
        Rl whole = sweep(SIM, "--plugins", jar);
        assertThat(whole.err()).contains("Running 0 of 1");
        assertThat(whole.json().at("/settings/0/trials/0/run").asText()).startsWith(old.toString());

        assertThat(folder.resolve("out/best.yaml")).content().contains("gamma: 0.123");

        assertThat(pending(SIM.replace("steps: 200", "steps: 200, algorithm.gamma: 0.9"), jar))
                .isEmpty();
        assertThat(pending(SIM.replace("[1]", "[1, 2]"), jar)).contains("has changed");
        Files.setLastModifiedTime(jar, FileTime.fromMillis(System.currentTimeMillis() + 60_000));
        assertThat(pending(SIM, jar)).contains("has changed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            step_limit: [50, 200]       | step_limit = 50  | step_limit = 200
            env: [cartpole, pendulum]   | env = cartpole   | env = pendulum
            eval.epsilon: [0, 0.5], env: [cartpole] | eval.epsilon = 0.0 | eval.epsilon = 0.5
            """)
    void eachTaskHasItsOwnRankingAndBestFile(String axis, String first, String second) throws IOException {
        String base =
                "base: {algorithm: ppo, env: pendulum, steps: 16, copies: 1, algorithm.rollout_steps: 16, eval.final_episodes: 2}\nseeds: [1]\n";
        Files.createFile(Files.createDirectory(folder.resolve("out")).resolve(".sweep"));
        Files.writeString(folder.resolve("out/best.yaml"), "from when the sweep had one task");

        JsonNode result = sweep(base + "grid: {algorithm.gamma: [0.9, 0.8], " + axis + "}")
                .json();
        assertThat(result.has("best")).isFalse();
        assertThat(folder.resolve("out/best.yaml")).doesNotExist();
        assertThat(result.get("settings").findValuesAsText("task")).containsExactly(first, first, second, second);
        List<Path> winners = new ArrayList<>();
        for (int task = 0; task < 2; task++) {
            JsonNode winner = result.get("settings").get(2 * task);
            assertThat(winner.get("iqm").asDouble())
                    .isGreaterThanOrEqualTo(
                            result.get("settings").get(2 * task + 1).get("iqm").asDouble());
            winners.add(Path.of(winner.at("/trials/0/run").asText()));
            assertThat(Files.readString(
                            Path.of(result.get("tasks").get(task).get("best").asText())))
                    .isEqualTo(Files.readString(winners.getLast().resolveSibling("settings.yaml"))
                            .replace("seed: 0", "seed: 1"));
        }
        assertThat(Rl.run("report", winners.getFirst(), winners.getLast(), "--out", folder.resolve("both.html"))
                        .err())
                .contains(first + "; " + second);
    }

    @Test
    void trainingLimitsThatAreEvaluatedAlikeAreOneTask() throws IOException {
        assertThat(sweep("""
                base: {algorithm: q-learning, env: frozenlake, steps: 100, eval: {final_episodes: 2, step_limit: 50}}
                seeds: [1]
                grid: {step_limit: [10, 20]}
                """).json().get("best").asText()).endsWith("best.yaml");
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "'return new Step<>(0, reward, false)', 2"})
    void runsOfOtherLengthsAreOtherTasksOnlyIfTheirEpisodesAreCut(String onStep, int tasks) throws IOException {
        Path jar = TestPlugin.build(folder, "", onStep);
        JsonNode result = sweep(
                        SIM.replace(", eval.final_episodes: 2", "") + "grid: {steps: [200, 200_000]}", "--plugins", jar)
                .json();
        assertThat(result.findValues("best")).hasSize(tasks);
    }

    @Test
    void noReportHoldsALocalFolder() throws IOException {
        Path secret = folder.resolve("Jo's secret project (x86)");
        Path jar = TestPlugin.build(secret, "", "");
        Path data = Files.writeString(secret.resolve("prices.csv"), "1");
        Path run = secret.resolve("run");
        Rl.run("train", "q-learning", "sim", "--steps", 20, "--plugins", jar, "--set", "env.data=" + data, "--out", run)
                .text();
        assertThat(Files.readString(run.resolve("report.html")))
                .contains("sim.jar", "prices.csv")
                .doesNotContain("secret project", folder.getFileName().toString());

        Path missing = secret.resolve("missing.csv");
        TestPlugin.build(
                secret, "", "new java.io.FileReader(\"" + missing.toString().replace("\\", "/") + "\")");
        assertThat(sweep(SIM + "grid: {env.data: [\"" + data.toString().replace("\\", "/") + "\"]}", "--plugins", jar)
                        .status())
                .isEqualTo(Main.FAILED);
        assertThat(Files.readString(folder.resolve("out/report.html")))
                .contains("missing.csv", "prices.csv")
                .doesNotContain("secret", folder.getFileName().toString());
    }

    private String pending(String yaml, Path jar) throws IOException {
        Path file = Files.writeString(folder.resolve("sweep.yaml"), yaml);
        try (Sweep sweep =
                new Sweep(file, folder.resolve("out"), Catalog.builtIn().withPlugin(jar), List.of(), true, false)) {
            return sweep.notice().orElse("");
        }
    }

    private Rl sweep(String yaml, Object... more) throws IOException {
        Path file = Files.writeString(folder.resolve("sweep.yaml"), yaml);
        return Rl.run(Stream.concat(
                        Stream.of("sweep", file, "--out", folder.resolve("out"), "--json", "--jobs", 1),
                        Stream.of(more))
                .toArray());
    }
}
