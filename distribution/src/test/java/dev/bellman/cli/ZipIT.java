package dev.bellman.cli;

import static dev.bellman.pipeline.Logs.episodes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ZipIT {
    private static final String BRIEF = " --json --set eval.final_episodes=2 --set eval.episodes=2";

    @TempDir
    static Path folder;

    private static Installation rl;

    @BeforeAll
    static void unpack() throws IOException {
        rl = Installation.unpack(folder);
    }

    @Test
    void itTrainsAndEvaluatesWithNoWarningButTheJvmsOwn() throws Exception {
        Rl trained = rl.run("train dqn cartpole --steps 1200" + BRIEF);
        Rl evaluated = rl.run("eval " + trained.json().get("run").asText() + " --json");
        assertThat(evaluated.json().get("mean_return")).isEqualTo(trained.json().get("mean_return"));
        assertThat((trained.err() + evaluated.err()).lines())
                .allMatch(
                        line -> line.matches(
                                "WARNING: Using incubator modules: jdk.incubator.vector|Training dqn on cartpole .*|.* steps/s.*"));
        assertThat(rl.home().resolve("cache")).isDirectoryContaining("glob:**.jsa");
    }

    @Test
    void aSeedGivesTheSameWeightsWhateverTheThreadsAndVectors() throws Exception {
        String train =
                "train dqn cartpole --steps 1400 --set algorithm.warmup_steps=1000 --set algorithm.network.hidden=[200,130]"
                        + BRIEF;
        JsonNode hash = rl.run(train + " --threads 1").json().get("weights_sha256");
        assertThat(rl.run(train + " --threads 2").json().get("weights_sha256")).isEqualTo(hash);
        assertThat(rl.start(Map.of("JAVA_OPTS", "-XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=2"), train)
                        .finish()
                        .json()
                        .get("weights_sha256"))
                .isEqualTo(hash);
    }

    @Test
    void aLocaleThatIsNotInstalledStillNamesAnyFolder() throws Exception {
        // The shell spells the name, since this JVM's own locale may be unable to.
        String script =
                "name=$(printf 'gr\\303\\266\\303\\237e') && \"$0\" train q-learning frozenlake --steps 10 --out $name"
                        + " && test -f $name/policy.arrow";
        ProcessBuilder builder = new ProcessBuilder(
                        "sh", "-c", script, rl.home().resolve("bin/rl").toString())
                .directory(rl.work().toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("LC_"));
        builder.environment()
                .putAll(Map.of(
                        "LANG", "xx_XX.UTF-8", "JAVA_HOME", System.getProperty("java.home"), "BELLMAN_CACHE", "off"));
        Process process = builder.start();
        assertThat(process.inputReader(StandardCharsets.UTF_8).readAllAsString())
                .contains("größe");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void thePluginsFolderIsSearched() throws Exception {
        Path junk = Files.writeString(rl.home().resolve("plugins/junk.jar"), "");
        assertThat(rl.run("list").text()).contains("junk.jar is not a readable jar", "cartpole");
        Files.delete(junk);
    }

    @Test
    void withNoJvmFlagsOneLineNamesThemAndOnlyARecordingNeedsOne() throws Exception {
        String train =
                "train dqn cartpole --steps 1100 --set algorithm.warmup_steps=1000 --set memory.id=prioritized" + BRIEF;
        Rl trained = withNoFlags(train + " --out plain");

        assertThat(trained.json().get("weights_sha256"))
                .isEqualTo(rl.run(train).json().get("weights_sha256"));
        assertThat(trained.err().lines().filter(line -> !line.matches("Training dqn on cartpole .*|.* steps/s.*")))
                .singleElement()
                .asString()
                .contains("--add-modules=jdk.incubator.vector", "-XX:ObjectAlignmentInBytes=64");
        assertThat(withNoFlags("export plain --out plain.policy").err()).isEmpty();
        assertThat(withNoFlags("eval plain --record plain.arrow").err().lines())
                .last()
                .asString()
                .contains("--add-opens=java.base/java.nio=ALL-UNNAMED");
    }

    private static Rl withNoFlags(String arguments) throws IOException, InterruptedException {
        Path out = Files.createTempFile(rl.work(), "out", ".txt");
        Path err = Files.createTempFile(rl.work(), "err", ".txt");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-cp",
                rl.home() + "/lib/*",
                Main.class.getName()));
        command.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command).directory(rl.work().toFile());
        return new Installation.Running(
                        builder.redirectOutput(out.toFile())
                                .redirectError(err.toFile())
                                .start(),
                        out,
                        err)
                .finish();
    }

    @Test
    void aCommandThatComputesNothingHasNoWarning() throws Exception {
        for (String command : List.of("--version", "list", "new my-task")) {
            Rl done = rl.run(command);
            assertThat(done.text()).isNotEmpty();
            assertThat(done.err()).isEmpty();
        }
    }

    @Test
    void everyLibraryHasItsLicenceNamed() throws IOException {
        List<String> prefixes = Files.readAllLines(rl.home().resolve("licenses/THIRD-PARTY.txt")).stream()
                .filter(line -> line.matches("\\S+-\\* .*"))
                .map(line -> line.substring(0, line.indexOf('*')))
                .toList();

        assertThat(rl.home().resolve("lib").toFile().list())
                .filteredOn(jar -> !jar.matches("(rl|distribution)-.*"))
                .isNotEmpty()
                .allMatch(jar -> prefixes.stream().anyMatch(jar::startsWith));
    }

    @Test
    void aRunHasOneWriterAndASignalLeavesACheckpoint() throws Exception {
        Installation.Running running = rl.start("train q-learning frozenlake --steps 1e15 --threads 1 --out endless")
                .training();
        try {
            Rl second = rl.run("resume endless");
            assertThat(second.status()).isEqualTo(Main.FAILED);
            assertThat(second.err()).contains("Another process is writing");
        } finally {
            running.process().destroy();
        }
        Rl stopped = running.finish();
        assertThat(stopped.status()).isEqualTo(Main.INTERRUPTED);
        assertThat(stopped.err()).contains("Stopped at step");
        assertThat(rl.work().resolve("endless/checkpoints")).isDirectoryContaining("glob:**.arrow");
    }

    @Test
    void aFewKillsChangeNothing() throws Exception {
        survives(4);
    }

    @Test
    @Tag("learning")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void aHundredKillsChangeNothing() throws Exception {
        assertThat(survives(100)).as("kills inside a checkpoint").isPositive();
    }

    /** Kills a run that checkpoints all the time, and returns how many kills fell inside a write. */
    private int survives(int kills) throws Exception {
        String name = "killed-" + kills;
        String train =
                "train dqn cartpole --threads 1 --set copies=4 --set algorithm.train_every_steps=64 --set memory.id=prioritized"
                        + BRIEF;
        Path run = rl.work().resolve(name);
        Random random = new Random(kills);
        int inside = 0;
        for (int kill = 0; kill < kills; kill++) {
            Installation.Running running = rl.start(
                            kill == 0
                                    ? train + " --steps 1e12 --set checkpoint.every_seconds=0 --out " + name
                                    : "resume " + name)
                    .training();
            Thread.sleep(random.nextInt(700));
            assertThat(running.process().isAlive())
                    .as(Files.readString(running.err()))
                    .isTrue();
            running.process().destroyForcibly().waitFor();
            try (Stream<Path> files = Files.walk(run)) {
                inside += files.anyMatch(file -> file.toString().endsWith(".partial")) ? 1 : 0;
            }
        }
        long reached = Stream.of(Objects.requireNonNullElse(
                        run.resolve("checkpoints").toFile().list(), new String[0]))
                .mapToLong(file -> Long.parseLong(file.replaceAll(".*step-|\\..*", "")))
                .max()
                .orElse(0);
        String steps = " --steps " + (reached + 3000);
        JsonNode resumed = rl.run("resume " + name + steps + " --json").json();
        JsonNode unbroken = rl.run(train + steps + " --out whole-" + kills).json();
        assertThat(resumed.get("weights_sha256")).isEqualTo(unbroken.get("weights_sha256"));
        assertThat(episodes(run)).isNotEmpty().isEqualTo(episodes(rl.work().resolve("whole-" + kills)));
        System.out.printf("%d kills, %d of them inside a write, over %d steps%n", kills, inside, reached);
        return inside;
    }
}
