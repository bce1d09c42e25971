package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.space.Bytes;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.pipeline.Logs;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentsTest {
    private static final String SMALL_AND_STICKY = """
            env.sticky_probability: 0.25
            copies: 2
            eval: {every_steps: 0, episodes: 1, final_episodes: 1, step_limit: 20}
            algorithm.network: {filters: [4], kernels: [8], strides: [8], hidden: [8]}
            """;

    @TempDir
    Path folder;

    private static void needsTheTetrisRom() {
        assumeTrue(System.getenv("ALE_ROMS_DIR") != null, "ALE_ROMS_DIR does not name a folder with the Tetris ROM");
    }

    @ParameterizedTest
    @CsvSource({
        "dqn, ALE/Tetris-v5, warmup_steps=50",
        "ppo, atari:tetris, rollout_steps=16",
        "a2c, paddle, rollout_steps=5"
    })
    void aStickyGameFromPixelsTrainsAndResumesExactly(String algorithm, String game, String setting)
            throws IOException {
        if (!game.equals("paddle")) {
            needsTheTetrisRom();
        }
        // The limit puts the stop in each emulator's second game, while the resumed one is in its first.
        Path config = Files.writeString(
                folder.resolve("small.yaml"), SMALL_AND_STICKY + "step_limit: 60\nmemory.capacity_steps: 500");
        BiFunction<String, Integer, Rl> train = (run, steps) -> Rl.run(
                "train",
                algorithm,
                game,
                "--config",
                config,
                "--set",
                "algorithm." + setting,
                "--steps",
                steps,
                "--out",
                folder.resolve(run),
                "--json");
        JsonNode whole = train.apply("whole", 320).json();
        train.apply("broken", 202).text();
        JsonNode resumed = Rl.run("resume", folder.resolve("broken"), "--steps", 320, "--json")
                .json();
        assertThat(whole.get("updates").asLong()).isPositive();
        assertThat(resumed.get("weights_sha256")).isEqualTo(whole.get("weights_sha256"));
        assertThat(Logs.episodes(folder.resolve("broken")))
                .isNotEmpty()
                .isEqualTo(Logs.episodes(folder.resolve("whole")));
    }

    @ParameterizedTest
    @CsvSource({"dqn, default", "dqn, nature", "ppo, default", "a2c, default"})
    void everyAtariPresetIsValid(String algorithm, String preset) {
        needsTheTetrisRom();
        Layer user = Layer.of(Value.of(
                Map.of("algorithm", algorithm, "env", "TetrisNoFrameskip-v4", "preset", preset), Origin.of("test")));
        assertThat(Resolver.resolve(Catalog.builtIn(), List.of(user))
                        .agentConfig()
                        .task()
                        .observations())
                .isEqualTo(Bytes.of(4, 84, 84));
    }

    @Test
    void romsAreListedAndAFolderWithoutAnyIsRefused() throws IOException {
        assertThat(Rl.run("roms", "import", folder).refusal()).contains("Found no ROM");
        needsTheTetrisRom();
        assertThat(Rl.run("roms", "list", "--json").json().at("/roms/tetris").asText())
                .startsWith(System.getenv("ALE_ROMS_DIR"));
    }

    @Test
    void checkTakesTheEnvironmentsSettings() throws IOException {
        assertThat(Rl.run("check", "cartpole").text()).contains("No faults").doesNotContain("Note");
        JsonNode firm = Rl.run("check", "frozenlake", "--set", "env.slippery=false", "--json")
                .json();
        assertThat(firm.get("faults")).isEmpty();
        assertThat(firm.at("/notes/0").asText()).startsWith("Every seed gave the same episode");
    }

    @Test
    void aRunOutlivesTheMapBesideItsSettings() throws IOException {
        Path map = Files.writeString(folder.resolve("lake.txt"), "\uFEFFsfh \r\n\r\nffg\r\n");
        Path config = Files.writeString(
                folder.resolve("lake.yaml"),
                "{algorithm: value-iteration, env: {id: frozenlake, map: lake.txt, slippery: false}}");
        Rl.run("train", "--config", config, "--out", folder.resolve("run")).text();
        Files.delete(map);
        assertThat(Rl.run("eval", folder.resolve("run"), "--json")
                        .json()
                        .get("start_value")
                        .asDouble())
                .isCloseTo(0.99 * 0.99, within(1e-9));
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"FrozenLake-v1", "FrozenLake8x8-v1"})
    void qLearningComesCloseToTheOptimumOnEverySeed(String lake) throws IOException {
        for (int seed = 101; seed <= 110; seed++) {
            Path run = folder.resolve("seed" + seed);
            Rl.run("train", "q-learning", lake, "--seed", seed, "--out", run).text();
            assertThat(Rl.run("eval", run, "--json")
                            .json()
                            .get("optimality_gap")
                            .asDouble())
                    .isLessThan(0.01);
        }
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"dqn", "ppo"})
    void paddleIsLearnedFromPixels(String algorithm) throws IOException {
        assertThat(Rl.run("train", algorithm, "paddle", "--out", folder, "--json")
                        .json()
                        .get("mean_return")
                        .asDouble())
                .isGreaterThanOrEqualTo(9);
    }
}
