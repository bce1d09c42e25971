package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.core.Pipeline;
import dev.bellman.env.cartpole.CartPole;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The general defaults learn on environments that have no preset. */
@Tag("learning")
class DefaultsTest {
    private static final int SEEDS = 3;

    @ParameterizedTest
    @CsvSource({
        "dqn, 1e-3, 1e3",
        "dqn, 1e3, 1e-3",
        "reinforce, 1e-3, 1e3",
        "reinforce, 1e3, 1e-3",
        "pqn, 1e-3, 1e3",
        "pqn, 1e3, 1e-3",
        "a2c, 1e-3, 1e3",
        "a2c, 1e3, 1e-3",
        "ppo, 1e-3, 1e3",
        "ppo, 1e3, 1e-3"
    })
    void balancesThePoleInAnyUnits(String algorithm, double observationScale, double rewardScale) {
        Pipeline<?, ?> pipeline = Pipeline.of(
                        algorithm, () -> new Rescaled<>(new CartPole(), observationScale, rewardScale))
                .set("pass_mark", 475 * rewardScale);
        String title =
                "cartpole, observations x " + observationScale + ", rewards x " + rewardScale + " | " + algorithm;

        assertThat(Seeds.train(title, pipeline, SEEDS).medianReturn()).isGreaterThan(475 * rewardScale);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void findsAGoalThatRandomActionsSeldomReach(String algorithm) {
        requireLearns("acrobot", algorithm, Acrobot::new, -110);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void choosesWellAmongLegalActions(String algorithm) {
        requireLearns("market", algorithm, Market::new, 14);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reinforce", "a2c", "ppo"})
    void controlsAContinuousActionFarFromZero(String algorithm) {
        requireLearns("drone", algorithm, Drone::new, -10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void readsAnImageTooSmallForConvolutions(String algorithm) {
        requireLearns("grid", algorithm, Grid::new, 0.95);
    }

    private static <O, A> void requireLearns(
            String name, String algorithm, Supplier<Environment<O, A>> environment, double mark) {
        Pipeline<?, ?> pipeline =
                Pipeline.of(algorithm, environment).set("pass_mark", mark).set("budget_steps", 500_000);

        Seeds seeds = Seeds.train(name + " | " + algorithm, pipeline, SEEDS);

        assertThat(seeds.medianReturn()).isGreaterThan(mark);
        assertThat(seeds.reaching(mark)).isEqualTo(SEEDS);
    }
}
