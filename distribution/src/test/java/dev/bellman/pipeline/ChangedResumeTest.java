package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resumes after something has changed: the environment, the settings, or the run's files. */
class ChangedResumeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"q-learning, 20000, 1000000", "dqn, 20000, 200000"})
    void theBestOfAnotherLakeIsNotDelivered(String algorithm, int first, int total) {
        assertThat(Pipeline.of(algorithm, "frozenlake")
                        .set("env.slippery", false)
                        .set("eval", Map.of("every_steps", 20_000, "episodes", 200, "final_episodes", 1000))
                        .steps(first)
                        .out(folder)
                        .train()
                        .meanReturn())
                .isEqualTo(1);
        Notices notices = new Notices();
        Result<?, ?> result = Pipeline.create()
                .set("env.slippery", true)
                .steps(total)
                .listener(notices)
                .resume(folder);
        assertThat(result.meanReturn()).isGreaterThan(0.65);
        assertThat(notices.all).noneMatch(notice -> notice.contains("did not repeat"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void theBestOfOtherCodeIsNotDelivered(String algorithm) {
        paying(algorithm, 2, 1)
                .set("eval.every_steps", 2000)
                .steps(4000)
                .out(folder)
                .train();
        // No policy can now reach the score of the old best, which takes the worse action.
        assertThat(paying(algorithm, -1, 1).steps(20_000).resume(folder).meanReturn())
                .isEqualTo(1);
    }

    @Test
    void aPassUnderOtherCodeNoLongerCounts() {
        Supplier<Pipeline<float[], Integer>> easy =
                () -> Pipeline.of("spy", () -> Scripted.lasting(5)).provider(new Spy());
        easy.get()
                .set("pass_mark", 5)
                .set("budget_steps", 300)
                .set("eval.every_steps", 100)
                .out(folder)
                .train();
        assertThat(easy.get().resume(folder).progress().steps()).isEqualTo(100);
        assertThat(Pipeline.of("spy", () -> Scripted.lasting(4))
                        .provider(new Spy())
                        .resume(folder)
                        .progress()
                        .steps())
                .isEqualTo(300);
    }

    @Test
    void changedSettingsAreNamedAsTheReasonForNewEpisodes() {
        Pipeline.of("dqn", "cartpole").steps(105).out(folder).train();
        Notices notices = new Notices();
        Pipeline.create().seed(7).steps(110).listener(notices).resume(folder);
        assertThat(notices.all).contains("The episodes under way start anew, since seed was 0 and is now 7.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dqn        | cartpole   | copies: 3                        | copies was
            q-learning | frozenlake | copies: 3                        | copies was 1 and is now 3
            reinforce  | cartpole   | copies: 3                        | copies was
            a2c        | cartpole   | copies: 3                        | copies was
            ppo        | cartpole   | copies: 3                        | copies was
            dqn        | cartpole   | memory.capacity_steps: 100       | memory.capacity_steps was
            dqn        | cartpole   | memory.id: prioritized           | memory.id was uniform and is now prioritized
            dqn        | cartpole   | algorithm.network.hidden: [5, 5] | algorithm.network.hidden was
            ppo        | cartpole   | algorithm.network.hidden: [5, 5] | algorithm.network.hidden was
            ppo        | cartpole   | algorithm.rollout_steps: 7       | algorithm.rollout_steps was
            a2c        | cartpole   | algorithm.rollout_steps: 1       | algorithm.rollout_steps was
            ppo        | cartpole   | preprocessors: [history]         | preprocessors was []
            q-learning | frozenlake | env.map: 8x8                     | env.map was 4x4 and is now 8x8
            """)
    void aSettingThatTheCheckpointDoesNotFitIsNamed(String algorithm, String environment, String change, String named)
            throws IOException {
        Path run = folder.resolve("run");
        Pipeline.of(algorithm, environment)
                .steps(300)
                .set("eval.final_episodes", 1)
                .out(run)
                .train();
        Map<Path, Integer> before = contents(run);
        Path changed = Files.writeString(folder.resolve("change.yaml"), change);
        assertThatThrownBy(() -> Pipeline.create().config(changed).steps(600).resume(run))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(named)
                .hasMessageNotContainingAny("bytes", "steps was 300");
        assertThat(contents(run)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoints/.*", "checkpoints/.*|summary.json", "checkpoints/.*|summary.json|policy.*"})
    void aRunWithoutItsCheckpointsIsNotOverwritten(String deleted) throws IOException {
        Pipeline.of("q-learning", "frozenlake").steps(5000).out(folder).train();
        delete(deleted);
        Map<Path, Integer> before = contents(folder);
        assertThatThrownBy(() -> Pipeline.create().steps(1024).resume(folder))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("no checkpoint", "rl train --config");
        assertThat(contents(folder)).isEqualTo(before);
    }

    @Test
    void aSettingThatAPolicyDoesNotFitIsNamed() {
        Pipeline.of("ppo", "cartpole").steps(1).out(folder).train();
        assertThatThrownBy(() -> Pipeline.create()
                        .set("algorithm.network.hidden", List.of(5))
                        .load(folder))
                .hasMessageContaining("algorithm.network.hidden was");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "a2c"})
    void withNothingChangedTheDefaultEvaluationsDeliverTheSamePolicy(String algorithm) {
        Supplier<Pipeline<float[], Integer>> pipeline = () -> Pipeline.of(
                        algorithm,
                        () -> new Scripted((observation, steps, action, seed) ->
                                new Step<>(observation, Rng.derive(seed, 2L * steps + action) % 7, steps == 300)))
                .set("algorithm.network.hidden", List.of(8));
        Result<?, ?> whole =
                pipeline.get().steps(62_000).out(folder.resolve("whole")).train();
        Path broken = folder.resolve("broken");
        pipeline.get().steps(15_000).out(broken).train();
        pipeline.get().steps(45_000).resume(broken);
        assertThat(pipeline.get().steps(62_000).resume(broken).evaluation()).isEqualTo(whole.evaluation());
        assertThat(broken.resolve("policy.arrow")).hasSameBinaryContentAs(folder.resolve("whole/policy.arrow"));
    }

    @Test
    void aRunWhoseCheckpointsAreAllDamagedIsNotOverwritten() throws IOException {
        Pipeline.of("q-learning", "frozenlake").steps(5000).out(folder).train();
        Files.writeString(folder.resolve("checkpoints/000001-step-5000.arrow"), "junk");
        Map<Path, Integer> before = contents(folder);
        assertThatThrownBy(() -> Pipeline.create().resume(folder)).hasMessageContaining("No whole checkpoint");
        assertThat(contents(folder)).isEqualTo(before);
    }

    @Test
    void anOlderCheckpointDoesNotShortenAFinishedRun() throws IOException {
        Pipeline.of("q-learning", "frozenlake").steps(1000).out(folder).train();
        Pipeline.create().steps(5000).resume(folder);
        delete("checkpoints/000002.*");
        assertThatThrownBy(() -> Pipeline.create().steps(1024).resume(folder))
                .hasMessageContaining("has taken 5000 steps");
    }

    @Test
    void aRunThatDiedBeforeItsFirstCheckpointStartsAgain() throws IOException {
        String hash = Pipeline.of("q-learning", "frozenlake")
                .steps(5000)
                .out(folder)
                .train()
                .weightsSha256();
        delete("checkpoints/.*|summary.json|policy.*");
        assertThat(Pipeline.create().resume(folder).weightsSha256()).isEqualTo(hash);
    }

    private static Pipeline<float[], Integer> paying(String algorithm, double first, double second) {
        return Pipeline.of(
                algorithm,
                () -> new Scripted(
                        (observation, _, action, _) -> new Step<>(observation, action == 0 ? first : second, true)));
    }

    private void delete(String pattern) throws IOException {
        for (Path file : contents(folder).keySet()) {
            if (folder.relativize(file).toString().replace('\\', '/').matches(pattern)) {
                Files.delete(file);
            }
        }
    }

    private static Map<Path, Integer> contents(Path run) throws IOException {
        Map<Path, Integer> hashes = new HashMap<>();
        try (Stream<Path> files = Files.walk(run)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }
}
