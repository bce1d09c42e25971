package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.policy.SpaceMismatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that start from an earlier policy. */
class StartFromTest {
    @TempDir
    static Path folder;

    private static Path clone;
    private static Result<float[], Integer> cloned;

    @BeforeAll
    static void imitateARule() {
        clone = folder.resolve("clone");
        cloned = quick(Pipeline.<float[], Integer>of("bc", "cartpole"))
                .imitate(pole -> pole[2] + 0.5 * pole[3] + 0.05 * pole[1] > 0 ? 1 : 0)
                .set("data.rule_steps", 2000)
                .set("algorithm.network.hidden", List.of(16))
                .steps(300)
                .out(clone)
                .train();
    }

    @Test
    void theCriticLearnsFirstWhileThePolicyAndItsStatisticsStay() {
        Result<?, ?> tuned = quick(Pipeline.of("ppo", "cartpole"))
                .startFrom(clone)
                .set("copies", 3)
                .set("algorithm.critic_warmup_steps", 4000)
                .steps(4000)
                .train();

        assertThat(cloned.baseline("rule").gain().mean()).isZero();
        assertThat(tuned.progress().updates()).isPositive();
        assertThat(tuned.weightsSha256()).isEqualTo(cloned.weightsSha256());
        assertThat(tuned.baseline(BaselineScore.START).evaluation().meanReturn())
                .isEqualTo(cloned.meanReturn());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1000})
    void aStartThatLearningRuinsIsDelivered(long everySteps) {
        Result<?, ?> ruined = quick(Pipeline.of("a2c", "cartpole"))
                .startFrom(clone)
                .set("eval.every_steps", everySteps)
                .set("algorithm.critic_warmup_steps", 0)
                .set("algorithm.optimizer.learning_rate", 30)
                .steps(900)
                .train();

        assertThat(ruined.summary()).containsEntry("policy_steps", 0L);
        assertThat(ruined.meanReturn()).isEqualTo(cloned.meanReturn());
    }

    @Test
    void aResumeNeedsNoSourceAndGivesTheSameResult() throws IOException {
        Path file = folder.resolve("start.arrow");
        cloned.policy().save(file);
        Supplier<Pipeline<Object, Object>> tuning =
                () -> quick(Pipeline.of("ppo", "cartpole")).startFrom(file).set("algorithm.critic_warmup_steps", 1500);
        Result<?, ?> whole = tuning.get().steps(4096).train();
        tuning.get().steps(1200).out(folder.resolve("parts")).train();
        Files.delete(file);

        Result<?, ?> parts = Pipeline.create().steps(4096).resume(folder.resolve("parts"));
        assertThat(parts.weightsSha256()).isEqualTo(whole.weightsSha256()).isNotEqualTo(cloned.weightsSha256());
        assertThat(parts.baselines()).isEqualTo(whole.baselines()).containsKey(BaselineScore.START);
    }

    @ParameterizedTest
    @CsvSource({
        "iql, sac, pendulum",
        "bc, ppo, dispatch",
        "iql, ppo, dispatch",
        "dqn, dqn, cartpole",
        "q-learning, q-learning, frozenlake"
    })
    void theStartScoresWhatItsRunDid(String first, String second, String environment) {
        Path run = folder.resolve(first + "-" + environment);
        Pipeline<?, ?> source =
                quick(Pipeline.of(first, environment)).set("eval.sample", false).out(run);
        if (first.matches("bc|iql")) {
            source.imitate("random")
                    .set("data.rule_steps", 300)
                    .set("algorithm.batch_size", 16)
                    .steps(20);
        } else {
            source.steps(2000);
        }
        double score = source.train().meanReturn();

        Result<?, ?> result = quick(Pipeline.of(second, environment))
                .set("eval.sample", false)
                .startFrom(run)
                .steps(16)
                .train();
        assertThat(result.baseline(BaselineScore.START).evaluation().meanReturn())
                .isCloseTo(score, within(0.01));
    }

    @Test
    void aMismatchNamesTheLayerOrTheSetting() {
        assertThatThrownBy(() -> Pipeline.of("ppo", "cartpole")
                        .startFrom(clone)
                        .set("algorithm.network.hidden", List.of(32))
                        .train())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(
                        "the layer agent/policy/dense0/bias has 16 numbers there, and 32 here",
                        "algorithm.network.hidden");
        assertThatThrownBy(() -> Pipeline.of("ppo", "cartpole")
                        .startFrom(clone)
                        .set("algorithm.network.activation", "tanh")
                        .train())
                .hasMessageContaining("algorithm.network.activation was relu and is now tanh");
        assertThatThrownBy(() -> Pipeline.of("dqn", "cartpole").startFrom(clone).train())
                .hasMessageContainingAll("a policy of bc without the layer online/", "which dqn needs");
        assertThatThrownBy(() -> Pipeline.of("ppo", "pendulum").startFrom(clone).train())
                .hasMessageContaining("its observations are Box[4], and this run's are Box[3]");
        assertThatThrownBy(() -> Pipeline.of("ppo", "cartpole")
                        .startFrom(folder.resolve("none"))
                        .train())
                .hasMessageContaining("is not a run");
    }

    @Test
    void aMismatchOfRecordsNamesTheField() {
        Function<Field, Spaces> with =
                field -> new Spaces(Space.of(List.of(Field.number("hour"), field)), new Discrete(2), false);
        Spaces stored = with.apply(Field.list("vans", 4, Field.number("load")));

        assertThat(SpaceMismatch.of(stored, with.apply(Field.list("vans", 9, Field.number("load")))))
                .isEmpty();
        assertThat(SpaceMismatch.of(
                        stored, with.apply(Field.list("vans", 4, Field.number("load"), Field.flag("cold")))))
                .get()
                .asString()
                .contains("field vans.cold", "is missing there");
    }

    private static <O, A> Pipeline<O, A> quick(Pipeline<O, A> pipeline) {
        return pipeline.set("threads", 1).set("eval.episodes", 3).set("eval.final_episodes", 3);
    }
}
