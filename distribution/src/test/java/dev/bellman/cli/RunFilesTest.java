package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"dqn, cartpole", "q-learning, frozenlake", "ppo, pendulum"})
    void aRunIsReportedWithAVideoAndWatchingChangesNoResult(String algorithm, String environment) throws IOException {
        Path run = train(algorithm, environment, "run", "seed=1").path();
        assertThat(Files.readString(run.resolve("report.html")))
                .contains("\"video\":\"R0lGODlh", "\"mean500\":[", "time/fps");

        Path gif = folder.resolve("play.gif");
        JsonNode watched = Rl.run(
                        "eval", run, "--episodes", 3, "--gif", gif, "--record", folder.resolve("play.arrow"), "--json")
                .json();
        assertThat(watched)
                .isEqualTo(Rl.run("eval", run, "--episodes", 3, "--json").json());
        assertThat(ImageIO.read(gif.toFile()).getWidth()).isGreaterThan(100);
    }

    @Test
    void theMapOfAGridWorldHoldsThePolicysArrowsAndValues() throws IOException {
        Path run = folder.resolve("plan");
        Rl.run("train", "value-iteration", "FrozenLake-v1", "--out", run).text();
        JsonNode map =
                new ObjectMapper().readTree(run.resolve("policy-map.json").toFile());
        assertThat(map.at("/values/0").asDouble()).isCloseTo(0.542026, within(1e-5));
        assertThat(Stream.of(0, 1, 13, 14)
                        .map(cell -> map.path("arrows").get(cell).asText()))
                .containsExactly("LEFT", "UP", "RIGHT", "DOWN");
        assertThat(Files.readString(run.resolve("report.html"))).contains(map.toString());
    }

    @Test
    void dqnLearnsAWayThatOnlyARecordingShowsIt() throws IOException {
        String lake = """
                env: {id: frozenlake, map: "SFFFFF\\nHHHHHF\\nGFFFFF", slippery: false}
                step_limit: 20
                eval.final_episodes: 1
                """;
        Path plan = folder.resolve("plan");
        Path recording = folder.resolve("guide.arrow");
        Path planner = Files.writeString(folder.resolve("plan.yaml"), lake + "algorithm: value-iteration");
        Rl.run("train", "--config", planner, "--out", plan).text();
        // The guide's slips show what the other actions are worth.
        Rl.run("eval", plan, "--episodes", 300, "--set", "eval.epsilon=0.3", "--record", recording)
                .text();

        Path learner = Files.writeString(folder.resolve("dqn.yaml"), lake + """
                steps: 4000
                algorithm: {id: dqn, gamma: 0.8, epsilon: 1, exploration_hold_steps: 1, warmup_steps: 0, target_every_steps: 50}
                """);
        List<Double> returns = new ArrayList<>();
        for (Object prefill : List.of(recording, "null")) {
            Path run = folder.resolve("run" + returns.size());
            returns.add(Rl.run("train", "--config", learner, "--set", "prefill=" + prefill, "--out", run, "--json")
                    .json()
                    .get("mean_return")
                    .asDouble());
        }
        assertThat(returns).containsExactly(1.0, 0.0);
    }

    @Test
    void aPrefilledRunResumesExactlyWithoutItsRecording() throws IOException {
        Path recording = folder.resolve("play.arrow");
        Trained plain = train("dqn", "cartpole", "plain", "prefill=null");
        Rl.run("eval", plain.path(), "--episodes", 5, "--record", recording).text();
        Trained whole = train("dqn", "cartpole", "whole", "prefill=" + recording);
        assertThat(whole.hash()).isNotEqualTo(plain.hash());

        Path broken = folder.resolve("broken");
        Rl.run("train", "--config", whole.path().resolve("config.yaml"), "--steps", 700, "--out", broken)
                .text();
        Files.delete(recording);
        assertThat(Rl.run("resume", broken, "--steps", 1600, "--json")
                        .json()
                        .get("weights_sha256")
                        .asText())
                .isEqualTo(whole.hash());
    }

    @Test
    void aRecordingThatDoesNotFitIsRefusedBeforeAnythingIsWritten() throws IOException {
        Path recording = folder.resolve("lake.arrow");
        Rl.run(
                        "eval",
                        train("q-learning", "frozenlake", "lake", "seed=1").path(),
                        "--episodes",
                        1,
                        "--record",
                        recording)
                .text();
        Path run = folder.resolve("refused");
        assertThat(Rl.run("train", "dqn", "cartpole", "--set", "prefill=" + recording, "--out", run)
                        .refusal())
                .contains("the column observation has 1 values where the shape [4] needs 4");
        assertThat(Rl.run("train", "ppo", "frozenlake", "--set", "prefill=" + recording, "--out", run)
                        .refusal())
                .contains("prefill needs a replay memory");
        assertThat(run).doesNotExist();
    }

    @Test
    void noOutputReplacesARunsOwnFiles() throws IOException {
        Path run = train("q-learning", "frozenlake", "run", "seed=1").path();
        assertThat(Rl.run("eval", run, "--record", run.resolve("episodes.arrow"))
                        .refusal())
                .contains("the run's own episodes.arrow");
        assertThat(Rl.run("eval", run, "--gif", run).refusal()).contains("needs a file");
        assertThat(Rl.run("report", run, "--out", folder.resolve("none/x.html")).refusal())
                .contains("there is no folder");
    }

    @Test
    void severalRunsShareOneReport() throws IOException {
        Path page = folder.resolve("both.html");
        Path first = train("q-learning", "frozenlake", "first", "seed=1").path();
        Path second = train("q-learning", "frozenlake", "second", "seed=2").path();
        assertThat(Rl.run("report", first, second, "--out", page).text()).contains(page.toString());
        assertThat(Files.readString(page)).contains("\"name\":\"first\"", "\"name\":\"second\"");
        assertThat(Rl.run("report", first, folder, "--out", page).refusal()).contains("is not a run");
    }

    private record Trained(Path path, String hash) {}

    private Trained train(String algorithm, String environment, String name, String setting) throws IOException {
        Path run = folder.resolve(name);
        JsonNode summary = Rl.run(
                        "train",
                        algorithm,
                        environment,
                        "--steps",
                        1600,
                        "--set",
                        setting,
                        "--set",
                        "eval.final_episodes=3",
                        "--out",
                        run,
                        "--json")
                .json();
        return new Trained(run, summary.get("weights_sha256").asText());
    }
}
