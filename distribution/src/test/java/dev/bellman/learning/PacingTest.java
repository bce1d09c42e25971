package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No run learns nothing in silence, and no learned number grows without bound. */
class PacingTest {
    private final List<String> heard = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "dqn, 1, 800",
        "pqn, 1, 100",
        "pqn, 256, 2000",
        "reinforce, 1, 800",
        "a2c, 8, 100",
        "ppo, 8, 800",
        "a2c, 256, 2000",
        "ppo, 256, 2000"
    })
    void theDefaultsFitAShortRun(String algorithm, int copies, long steps) {
        Result<?, ?> result = heeded(Pipeline.of(algorithm, "cartpole"))
                .set("copies", copies)
                .steps(steps)
                .train();

        assertThat(result.progress().updates()).isPositive();
        assertThat(heard).noneMatch(notice -> notice.contains("nothing is learned"));
    }

    @ParameterizedTest
    @CsvSource({
        "dqn, algorithm.warmup_steps, 900",
        "dqn, algorithm.train_every_steps, 900",
        "dqn, algorithm.optimizer.learning_rate, 0",
        "pqn, algorithm.rollout_steps, 200",
        "reinforce, algorithm.episodes_per_update, 900",
        "a2c, algorithm.rollout_steps, 200",
        "ppo, algorithm.rollout_steps, 200",
        "ppo, algorithm.clip_range, 0",
        "q-learning, algorithm.learning_rate, 0"
    })
    void theUsersOwnValueStandsAndIsNamedBeforeTheFirstStep(String algorithm, String key, int value) {
        heeded(Pipeline.of(algorithm, "frozenlake"))
                .set(key, value)
                .set("eval.final_episodes", 1)
                .steps(800)
                .train();

        assertThat(heard).endsWith("first step");
        assertThat(heard.getFirst()).contains(key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void aResumePastTheEndOfTheLearningRateSaysSo(String algorithm, @TempDir Path run) {
        Pipeline.of(algorithm, "cartpole")
                .set("algorithm.optimizer.learning_rate", "0.001 to 0 over 1024 steps")
                .steps(1024)
                .out(run)
                .train();

        heeded(Pipeline.create()).steps(2048).resume(run);

        assertThat(heard.getFirst()).contains("learning_rate is 0", "from step 1024 to 2048");
    }

    @Test
    void manyCopiesAreStaggeredAndReportOnlyWholeEpisodes(@TempDir Path run) {
        List<Episode> episodes = new ArrayList<>();
        Supplier<Pipeline<?, ?>> pipeline =
                () -> Pipeline.of("ppo", Drone::new).set("copies", 50).set("eval.final_episodes", 1);
        Result<?, ?> unbroken = pipeline.get()
                .steps(10_000)
                .listener(new Listener() {
                    @Override
                    public void episode(Episode episode) {
                        episodes.add(episode);
                    }
                })
                .train();
        assertThat(episodes).allMatch(episode -> episode.length() == 100).hasSize(51);
        assertThat(episodes.stream().map(Episode::steps).distinct()).hasSize(51);
        pipeline.get().steps(2000).out(run).train();
        assertThat(pipeline.get().steps(10_000).resume(run).weightsSha256()).isEqualTo(unbroken.weightsSha256());
    }

    @Test
    void reinforceLearnsOnManyCopies() {
        Result<?, ?> result = Pipeline.of("reinforce", "pendulum")
                .set("copies", 256)
                .set("threads", 1)
                .seed(1001)
                .train();

        assertThat(result.meanReturn()).isGreaterThan(-220);
    }

    /** The rate is high, so that the idle element's deviation would overflow within this short run. */
    @ParameterizedTest
    @CsvSource({"reinforce, episodes_per_update", "a2c, rollout_steps", "ppo, rollout_steps"})
    void anIdleActionElementKeepsAFiniteDeviation(String algorithm, String roundKey) {
        Result<?, ?> result = idle(algorithm)
                .set("algorithm." + roundKey, 5)
                .set("algorithm.entropy_weight", 0.01)
                .set("algorithm.network.hidden", List.of())
                .set("algorithm.optimizer.learning_rate", "0.06 to 0.001 over 20000 steps")
                .steps(30_000)
                .train();

        // Each of the two deviations is at most the range, 2.
        assertThat(-result.progress().metrics().get("train/entropy_loss")).isLessThan(4.3);
        assertThat(result.meanReturn()).isGreaterThan(-0.1);
    }

    @Tag("learning")
    @Test
    void a2cStaysAtTheOptimumThroughMillionsOfSteps() {
        Result<?, ?> result = idle("a2c")
                .set("algorithm.rollout_steps", 5)
                .set("algorithm.entropy_weight", 0.01)
                .steps(3_000_000)
                .train();

        assertThat(result.meanReturn()).isGreaterThan(-0.01);
    }

    private static Pipeline<?, ?> idle(String algorithm) {
        return Pipeline.of(algorithm, Aim::new)
                .set("copies", 1)
                .set("threads", 1)
                .set("eval.every_steps", 0)
                .seed(1001);
    }

    private Pipeline<?, ?> heeded(Pipeline<?, ?> pipeline) {
        return pipeline.listener(new Listener() {
            @Override
            public void notice(String message) {
                heard.add(message);
            }

            @Override
            public void episode(Episode episode) {
                progress(null);
            }

            @Override
            public void progress(Progress progress) {
                if (!heard.contains("first step")) {
                    heard.add("first step");
                }
            }
        });
    }

    /** The first element of an action should be 0.3, and the second does not matter. */
    private static final class Aim implements Environment<float[], float[]> {
        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(1);
        }

        @Override
        public ActionSpace<float[]> actionSpace() {
            return Box.of(-1, 1, 2);
        }

        @Override
        public float[] reset(long seed) {
            return new float[1];
        }

        @Override
        public Step<float[]> step(float[] action) {
            return new Step<>(new float[1], -Math.pow(action[0] - 0.3, 2), true);
        }
    }
}
