package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GameCommandsTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void train() {
        for (String game : List.of("tictactoe", "kuhn-poker")) {
            Rl.run(
                            "train",
                            "ppo",
                            game,
                            "--steps",
                            2000,
                            "--set",
                            "eval.every_steps=1000",
                            "--set",
                            "eval.episodes=10",
                            "--set",
                            "eval.final_episodes=10",
                            "--out",
                            folder.resolve(game))
                    .text();
        }
    }

    @Test
    void perfectPlayIsNeverBeaten() throws IOException {
        JsonNode result = Rl.run(
                        "eval", folder.resolve("tictactoe"), "--against", "perfect", "--episodes", 100, "--json")
                .json();
        assertThat(result.path("wins").asInt()).isZero();
        assertThat(result.path("losses").asInt())
                .isPositive()
                .isEqualTo(100 - result.path("draws").asInt());
    }

    @Test
    void aRunAgainstItselfWinsAsOftenAsItLosesSinceItTakesBothSeats() throws IOException {
        Path run = folder.resolve("connect-four");
        Rl.run(
                        "train",
                        "ppo",
                        "connect-four",
                        "--steps",
                        1,
                        "--set",
                        "copies=1",
                        "--set",
                        "eval.final_episodes=2",
                        "--out",
                        run)
                .text();
        JsonNode result = Rl.run("eval", run, "--against", run, "--episodes", 20, "--json")
                .json();
        assertThat(result.path("wins").asInt())
                .isEqualTo(result.path("losses").asInt())
                .isEqualTo(10);
    }

    @Test
    void pokerHasItsExploitability() throws IOException {
        assertThat(Rl.run("eval", folder.resolve("kuhn-poker"), "--json")
                        .json()
                        .path("exploitability")
                        .asDouble())
                .isBetween(0.01, 0.6);
        assertThat(Rl.run("eval", folder.resolve("kuhn-poker"), "--against", "random")
                        .text())
                .contains("random: ", "wins", "Exploitability");
    }

    @Test
    void anOpponentIsStoredByItsWholePath() {
        Path rival = folder.resolve("tictactoe");
        Path run = folder.resolve("challenger");
        String against = "eval.against=" + Path.of("").toAbsolutePath().relativize(rival);
        Rl.run(
                        "train",
                        "ppo",
                        "tictactoe",
                        "--steps",
                        1,
                        "--set",
                        against,
                        "--set",
                        "eval.final_episodes=2",
                        "--out",
                        run)
                .text();
        assertThat(Layer.read(run.resolve("config.yaml")).get("eval.against").map(Value::plain))
                .contains(rival.toString());
    }

    @Test
    void aSweepRanksEachOpponentApartAndPokerByItsExploitability() throws IOException {
        Path file = Files.writeString(folder.resolve("sweep.yaml"), """
                base: {algorithm: ppo, env: kuhn-poker, steps: 1, eval.final_episodes: 2}
                seeds: [1]
                grid: {eval.against: [random, perfect]}
                """);
        JsonNode result = Rl.run("sweep", file, "--out", folder.resolve("sweep"), "--jobs", 1, "--json")
                .json();
        assertThat(result.get("settings").findValuesAsText("task"))
                .containsExactly("eval.against = random", "eval.against = perfect");
        assertThat(result.path("minimize").asText()).isEqualTo("exploitability");
    }

    @Test
    void anOpponentThatDoesNotFitIsRefused() {
        Path run = folder.resolve("tictactoe");
        assertThat(Rl.run("eval", run, "--against", "prefect").refusal())
                .contains("Its opponents are: random, perfect.");
        assertThat(Rl.run("eval", run, "--against", folder.resolve("kuhn-poker"))
                        .refusal())
                .contains("was trained for");
        assertThat(Rl.run("train", "ppo", "cartpole", "--set", "eval.against=random", "--out", folder.resolve("none"))
                        .refusal())
                .contains("nobody to play against");
        assertThat(folder.resolve("none")).doesNotExist();
    }
}
