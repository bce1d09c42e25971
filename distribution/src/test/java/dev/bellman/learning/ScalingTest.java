package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The defaults learn the right policy however observations and rewards are scaled. */
class ScalingTest {
    private static final List<String> NEURAL = List.of("dqn", "pqn", "reinforce", "a2c", "ppo");

    static Stream<Arguments> quick() {
        return withEachAlgorithm(
                Distortions.SENTINEL,
                Distortions.LARGEST_FLOAT,
                Distortions.OFFSET_1E3,
                Distortions.OFFSET_1E6,
                Distortions.OBSERVATION_SPIKE,
                Distortions.REWARD_SPIKE);
    }

    static Stream<Arguments> all() {
        return withEachAlgorithm(Distortions.values());
    }

    @ParameterizedTest
    @MethodSource("quick")
    void learnsPastSentinelsOffsetsAndSpikes(String algorithm, Distortions distortion) {
        long steps = algorithm.equals("a2c") ? 20_000 : 6000;

        assertThat(distortion.task.learn(algorithm, steps, 1001, Map.of())).isGreaterThan(0.9);
    }

    @Tag("learning")
    @ParameterizedTest
    @MethodSource("all")
    void learnsUnderEveryDistortion(String algorithm, Distortions distortion) {
        assertThat(distortion.task.learn(algorithm, distortion.steps, 1002, Map.of()))
                .isGreaterThan(0.9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SENTINEL", "OBSERVATION_SPIKE"})
    void theNormalizePreprocessorLeavesOutliersOutToo(Distortions distortion) {
        Map<String, Object> settings =
                Map.of("preprocessors", List.of("normalize"), "algorithm.network.standardize", false);

        assertThat(distortion.task.learn("ppo", 6000, 1001, settings)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"q-learning", "dqn", "pqn", "reinforce", "a2c", "ppo"})
    void avoidsARareDisaster(String algorithm) {
        assertThat(choice(
                        algorithm,
                        new Gamble(0, 1, -10_000, 1000),
                        algorithm.equals("q-learning") ? 5_000_000 : 60_000))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "ppo"})
    void neverDeliversAnEarlierPolicyThatWasOnlyLucky(String algorithm) {
        Pipeline<Integer, Integer> pipeline = Pipeline.of(algorithm, () -> new Gamble(0, 1, -10_000, 1000));

        assertThat(pipeline.steps(40_000)
                        .seed(1002)
                        .set("threads", 1)
                        .train()
                        .policy()
                        .act(0))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"q-learning", "dqn", "pqn", "reinforce", "a2c", "ppo"})
    void seeksARareJackpot(String algorithm) {
        assertThat(choice(algorithm, new Gamble(1, 0, 500, 50), 20_000)).isOne();
    }

    /** A bonus of 1 is nothing beside what further steps earn or cost. */
    @ParameterizedTest
    @CsvSource({
        "dqn, 1000, 1",
        "reinforce, 1000, 1",
        "a2c, 1000, 1",
        "ppo, 1000, 1",
        "pqn, 1000, 1",
        "pqn, -1000, 0",
        "dqn, -1000, 0",
        "reinforce, -1000, 0",
        "a2c, -1000, 0",
        "ppo, -1000, 0"
    })
    void keepsAConstantRewardWhereTheAgentCanEndTheEpisode(String algorithm, double wage, int right) {
        Pipeline<Integer, Integer> pipeline = Pipeline.of(algorithm, () -> new Shift(wage));

        assertThat(last(pipeline, 5000)).isEqualTo(right);
    }

    private static int choice(String algorithm, Gamble gamble, long steps) {
        return last(Pipeline.of(algorithm, gamble::copy), steps);
    }

    private static int last(Pipeline<Integer, Integer> pipeline, long steps) {
        return pipeline.steps(steps)
                .seed(1001)
                .set("threads", 1)
                .set("eval.every_steps", 0)
                .train()
                .policy()
                .act(0);
    }

    private static Stream<Arguments> withEachAlgorithm(Distortions... distortions) {
        return Stream.of(distortions).flatMap(distortion -> NEURAL.stream().map(id -> Arguments.of(id, distortion)));
    }

    /** Every step pays the wage. Action 0 ends the episode; the bonus goes to the action that is wrong in the long run. */
    private record Shift(double wage) implements Environment<Integer, Integer> {
        @Override
        public Space<Integer> observationSpace() {
            return new Discrete(1);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(2);
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(10);
        }

        @Override
        public Integer reset(long seed) {
            return 0;
        }

        @Override
        public Step<Integer> step(Integer action) {
            return new Step<>(0, wage + ((action == 0) == (wage > 0) ? 1 : 0), action == 0);
        }
    }
}
