package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The neural algorithms solve the built-in environments with no setting given. */
@Tag("learning")
class PresetsTest {
    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void balancesThePole(String algorithm) {
        Seeds seeds = Seeds.train("cartpole | " + algorithm, Pipeline.of(algorithm, "cartpole"), 20);

        assertThat(seeds.reaching(475)).isGreaterThanOrEqualTo(19);
    }

    @ParameterizedTest
    @CsvSource({"dqn, algorithm.quantiles, 32", "pqn, copies, 1", "pqn, copies, 256"})
    void balancesThePoleWithOneSettingChanged(String algorithm, String key, int value) {
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm, "cartpole").set(key, value);

        assertThat(Seeds.train("cartpole | " + algorithm + ", " + key + " " + value, pipeline, 10)
                        .reaching(475))
                .isGreaterThanOrEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({"dqn, default", "dqn, online", "pqn, default", "reinforce, default", "a2c, default", "ppo, default"})
    void crossesTheSlipperyLake(String algorithm, String preset) {
        Pipeline<?, ?> pipeline =
                Pipeline.of(algorithm, "frozenlake").set("preset", preset).set("eval.final_episodes", 10_000);

        assertThat(Seeds.train("frozenlake | " + algorithm + ", " + preset, pipeline, 5)
                        .reaching(0.7))
                .isEqualTo(5);
    }

    @Test
    void sacSwingsThePendulumUpWithin6000Steps() {
        Pipeline<?, ?> pipeline = Pipeline.of("sac", "pendulum").steps(6000).set("eval.final_episodes", 1000);

        assertThat(Seeds.train("pendulum | sac", pipeline, 10).reaching(-160)).isGreaterThanOrEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({"ppo, 5, -175", "a2c, 3, -200", "reinforce, 3, -200"})
    void swingsThePendulumUp(String algorithm, int count, double mark) {
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm, "pendulum").set("eval.final_episodes", 1000);

        assertThat(Seeds.train("pendulum | " + algorithm, pipeline, count).medianReturn())
                .isGreaterThan(mark);
    }
}
