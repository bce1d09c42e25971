package dev.bellman.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelfPlayTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{env: tictactoe, algorithm: {id: ppo, rollout_steps: 32, epochs: 1, network.recurrent: gru}, preprocessors: [normalize, {id: history, length: 2}]}",
                "{env: tictactoe, algorithm: {id: dqn, warmup_steps: 100}, eval.copies: 2}",
                "{env: kuhn-poker, algorithm: a2c}",
                "{env: spread, algorithm: {id: ppo, rollout_steps: 16, epochs: 1}}",
            })
    void aRunStoppedAnywhereEndsAsAnUnbrokenOne(String settings) throws IOException {
        Path config = Files.writeString(folder.resolve("settings.yaml"), settings);
        assertResumes(() -> Pipeline.create().config(config));
    }

    @Test
    void soDoesOneThatIsRated() {
        assertResumes(
                () -> Pipeline.of("ppo", () -> GameEnvironment.of(new Nim())).set("algorithm.rollout_steps", 32));
    }

    @Test
    void soDoesOneWithTeamsAndRecords() {
        assertResumes(() -> Pipeline.of("ppo", () -> GameEnvironment.of(new Duel()))
                .set("algorithm.optimizer.learning_rate", 0.001)
                .set("algorithm.rollout_steps", 16));
    }

    @Test
    void gamesThatNoLongerReplayStartAnew() {
        small(Pipeline.of("ppo", "spread")).steps(100).out(folder).train();
        List<String> notices = new ArrayList<>();
        Result<?, ?> resumed = Pipeline.create()
                .seed(5)
                .steps(600)
                .listener(new Listener() {
                    @Override
                    public void notice(String message) {
                        notices.add(message);
                    }
                })
                .resume(folder);
        assertThat(resumed.progress().steps()).isGreaterThanOrEqualTo(600);
        assertThat(notices).anyMatch(notice -> notice.contains("start anew"));
    }

    @Test
    void earlierPoliciesPlayTheirShareOfGames() {
        assertThat(agentsPerGame(0)).isEqualTo(2, within(0.02));
        assertThat(agentsPerGame(0.5)).isEqualTo(1.5, within(0.1));
    }

    @Test
    void aGameWithoutOpponentsIsPickedByRating() {
        TreeMap<Long, Double> ratings = new TreeMap<>();
        Result<?, ?> result = Pipeline.of("ppo", () -> GameEnvironment.of(new Nim()))
                .steps(12_000)
                .set("eval.every_steps", 4000)
                .listener(recording("rating", ratings))
                .train();
        assertThat(ratings).hasSize(3);
        assertThat(ratings.lastEntry().getValue())
                .isGreaterThan(ratings.firstEntry().getValue() + 50);
        assertThat(ratings.get((Long) result.summary().get("policy_steps")))
                .isEqualTo(Collections.max(ratings.values()));
    }

    @Test
    void withHiddenInformationTheLeastExploitablePolicyIsDeliveredAndSamples() {
        TreeMap<Long, Double> found = new TreeMap<>();
        Result<?, ?> result = Pipeline.of("ppo", "kuhn-poker")
                .steps(30_000)
                .set("eval.every_steps", 3000)
                .set("eval.episodes", 10)
                .set("eval.against", "random")
                .set("algorithm.optimizer.learning_rate", 0.01)
                .listener(recording("exploitability", found))
                .train();
        assertThat(result.summary())
                .containsEntry("samples", true)
                .containsEntry("exploitability", Collections.min(found.values()));
        assertThat(found.lastEntry().getValue()).isGreaterThan(Collections.min(found.values()));
    }

    @Test
    void whereThatCannotBeComputedTheLastIs() {
        Result<?, ?> result = small(Pipeline.of("ppo", () -> GameEnvironment.of(new Duel())))
                .steps(3000)
                .set("pass_mark", -10)
                .train();
        assertThat(result.summary())
                .containsEntry("samples", true)
                .containsEntry("policy_steps", result.progress().steps());
    }

    @Test
    void aPolicyThatCannotSampleIsRefusedHiddenInformation() {
        assertThatThrownBy(Pipeline.of("dqn", "kuhn-poker")::train)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("must sample");
    }

    private static Listener recording(String metric, Map<Long, Double> byStep) {
        return new Listener() {
            @Override
            public void evaluated(long steps, Evaluation evaluation) {
                byStep.put(steps, evaluation.metrics().get(metric));
            }
        };
    }

    /** The training episodes for each game that ends. */
    private static double agentsPerGame(double share) {
        AtomicInteger games = new AtomicInteger();
        AtomicInteger counted = new AtomicInteger();
        AtomicLong episodes = new AtomicLong();
        small(Pipeline.of(
                        "ppo",
                        () -> GameEnvironment.of(new Nim() {
                            @Override
                            public void step(List<Integer> actions, double[] rewards) {
                                super.step(actions, rewards);
                                games.addAndGet(isOver() ? 1 : 0);
                            }
                        })))
                .steps(3000)
                .set("eval.every_steps", 0)
                .set("self_play.every_steps", 20)
                .set("self_play.pool_share", share)
                .onProgress(progress -> {
                    counted.set(games.get());
                    episodes.set(progress.episodes());
                })
                .train();
        return episodes.doubleValue() / counted.get();
    }

    private static Pipeline<?, ?> small(Pipeline<?, ?> pipeline) {
        return pipeline.set("copies", 4)
                .set("eval", Map.of("every_steps", 400, "episodes", 8, "final_episodes", 8))
                .set("self_play", Map.of("every_steps", 100, "pool_size", 2, "pool_share", 0.7));
    }

    private void assertResumes(Supplier<Pipeline<?, ?>> pipeline) {
        Result<?, ?> whole = small(pipeline.get())
                .steps(1500)
                .set("threads", 2)
                .out(folder.resolve("whole"))
                .train();
        Path broken = folder.resolve("broken");
        Result<?, ?> resumed =
                small(pipeline.get()).steps(1).set("threads", 1).out(broken).train();
        for (int steps : new int[] {437, 900, 1500}) {
            resumed = pipeline.get().steps(steps).resume(broken);
        }
        assertThat(whole.progress().updates()).isPositive();
        assertThat(resumed.weightsSha256()).isEqualTo(whole.weightsSha256());
        assertThat(resumed.evaluation()).isEqualTo(whole.evaluation());
    }
}
