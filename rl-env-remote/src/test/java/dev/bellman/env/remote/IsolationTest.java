package dev.bellman.env.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each worker is a JVM to start, so all but the first cases are among the long checks. */
class IsolationTest {
    @TempDir
    Path marks;

    @AfterEach
    void noWorkerIsLeft() {
        assertThat(workers()).isEmpty();
    }

    @Test
    void aWorkerThatDiesChangesNoResult() {
        Result<Object, Object> clean = pipeline(2).train();
        Result<Object, Object> isolated =
                troubled(2, "halt", 1).set("isolation.copies_per_worker", 2).train();

        assertThat(marks.resolve("trouble-0")).exists();
        assertThat(isolated.weightsSha256()).isEqualTo(clean.weightsSha256());
        assertThat(isolated.evaluation()).usingRecursiveComparison().isEqualTo(clean.evaluation());
        assertThat(isolated.baselines()).hasSize(2).usingRecursiveComparison().isEqualTo(clean.baselines());
    }

    @Test
    void anEnvironmentGivenInJavaIsRefused() {
        assertThatThrownBy(() -> pipeline(1)
                        .provider(new FragileProvider())
                        .set("isolation.enabled", true)
                        .train())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("META-INF/services");
    }

    @Tag("learning")
    @Test
    void staticStateInEightWorkersGivesTheCleanWeightsThroughTwentyKills() {
        String clean = pipeline(8).steps(4096).train().weightsSha256();
        Set<ProcessHandle> killed = new HashSet<>();
        Rng random = new Rng(1);
        AtomicLong next = new AtomicLong(64);
        Result<Object, Object> isolated = pipeline(8)
                .steps(4096)
                .set("env.shared", true)
                .set("env.wait_millis", 25)
                .set("isolation.enabled", true)
                .onProgress(progress -> {
                    if (killed.size() < 20 && progress.steps() >= next.get()) {
                        next.set(progress.steps() + 64);
                        // The first worker only told the spaces, and holds none of the copies that train.
                        List<ProcessHandle> training = workers().stream()
                                .sorted(Comparator.comparing(
                                        worker -> worker.info().startInstant().orElseThrow()))
                                .skip(1)
                                .toList();
                        ProcessHandle victim = training.get(random.nextInt(training.size()));
                        victim.destroyForcibly();
                        killed.add(victim);
                    }
                })
                .train();

        assertThat(killed).hasSize(20);
        assertThat(isolated.weightsSha256()).isEqualTo(clean);
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"tictactoe", "kuhn-poker"})
    void aGameIsLearnedAndScoredAsInOneProcess(String game) {
        Function<Boolean, Result<Object, Object>> train = isolated -> Pipeline.of("ppo", game)
                .set("copies", 1)
                .set("algorithm.rollout_steps", 64)
                .set("algorithm.batch_size", 64)
                .set("eval", Map.of("every_steps", 0, "final_episodes", 10, "copies", 1))
                .set("isolation.enabled", isolated)
                .steps(256)
                .train();
        Result<Object, Object> clean = train.apply(false);
        Result<Object, Object> isolated = train.apply(true);

        assertThat(isolated.weightsSha256()).isEqualTo(clean.weightsSha256());
        assertThat(isolated.evaluation()).usingRecursiveComparison().isEqualTo(clean.evaluation());
    }

    @Tag("learning")
    @Test
    void aWorkerThatHangsIsReplaced() {
        assertThat(troubled(1, "hang", 2)
                        .set("isolation.hang_seconds", 3)
                        .train()
                        .weightsSha256())
                .isEqualTo(pipeline(1).train().weightsSha256());
        assertThat(marks.resolve("trouble-1")).exists();
    }

    @Tag("learning")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            halt   | 3 | its worker died 3 times at step 4 of the episode with seed
            throw  | 1 | the wheel fell off (FragileProvider.java:
            forget | 1 | the next did not repeat the episode
            """)
    void whatAReplayCannotCureStopsTheRun(String trouble, int times, String message) {
        assertThatThrownBy(troubled(1, trouble, times)::train)
                .hasMessageContainingAll("at step", "of episode 1 in copy 0", message);
    }

    @Tag("learning")
    @Test
    void noWorkerOutlivesAKilledRunEvenIfItHangs() throws Exception {
        Process run = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-modules=jdk.incubator.vector",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HangingRun.class.getName(),
                        marks.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        while (run.isAlive() && !Files.exists(marks.resolve("trouble-0"))) {
            Thread.sleep(50);
        }
        List<ProcessHandle> workers = run.descendants().toList();
        run.destroyForcibly().waitFor();

        assertThat(workers).hasSize(2);
        for (ProcessHandle worker : workers) {
            // A process that has ended has no command, even if nothing has collected its status.
            for (int pauses = 0; pauses < 600 && worker.info().command().isPresent(); pauses++) {
                Thread.sleep(50);
            }
            assertThat(worker.info().command()).isEmpty();
        }
    }

    static final class HangingRun {
        private HangingRun() {}

        static void main(String[] args) {
            pipeline(1)
                    .set("isolation.enabled", true)
                    .set("env.trouble", "hang")
                    .set("env.marks", args[0])
                    .train();
        }
    }

    private Pipeline<Object, Object> troubled(int copies, String trouble, int times) {
        return pipeline(copies)
                .set("isolation.enabled", true)
                .set("env.trouble", trouble)
                .set("env.marks", marks)
                .set("env.times", times);
    }

    private static Pipeline<Object, Object> pipeline(int copies) {
        return Pipeline.of("ppo", "fragile")
                .set("copies", copies)
                .set("algorithm.rollout_steps", 64)
                .set("threads", 1)
                .set("eval.every_steps", 0)
                .set("eval.final_episodes", 1)
                .steps(256);
    }

    private static List<ProcessHandle> workers() {
        return ProcessHandle.current().children().filter(ProcessHandle::isAlive).toList();
    }
}
