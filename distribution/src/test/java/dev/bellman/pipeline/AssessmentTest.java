package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.env.Vectorized;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Difference;
import dev.bellman.store.log.Metrics;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An environment's own metrics, baselines, and evaluation on another environment. */
class AssessmentTest {
    @TempDir
    Path folder;

    private static Pipeline<float[], Integer> alwaysZero() {
        return new Spy().on(Orders::new).steps(500);
    }

    @Test
    void baselinesPlayThePolicysEpisodes() {
        Result<float[], Integer> result = alwaysZero()
                .baseline("zero", _ -> 0)
                .baseline("by size", seen -> (int) seen[0])
                .train();

        assertThat(result.baselines().keySet()).containsExactly("random", "by size", "expert", "zero");
        assertThat(result.baseline("zero").evaluation()).isEqualTo(result.evaluation());
        assertThat(result.baseline("zero").gain()).isEqualTo(new Difference(0, 0, 0));
        BaselineScore expert = result.baseline("expert");
        assertThat(expert).isEqualTo(result.baseline("by size"));
        assertThat(expert.evaluation().metrics()).containsEntry("mistakes", 0.0).containsEntry("high bonus", 0.75);
        double mistakes = result.metrics().get("mistakes");
        assertThat(mistakes).isBetween(4.0, 6.0);
        assertThat(expert.gain().mean()).isCloseTo(-mistakes, within(1e-9));
        assertThat(expert.metricDifferences().get("mistakes").low())
                .isCloseTo(-expert.gain().high(), within(1e-9));
        assertThat(result.evaluationSteps()).isEqualTo(5 * 100 * 10);
    }

    @ParameterizedTest
    @CsvSource({"2, 12.706", "5, 2.776", "30, 2.045"})
    void theIntervalIsStudentsOnTheDifferences(int episodes, double quantile) {
        Result<float[], Integer> result = new Spy()
                .on(() -> new Scripted((seen, _, action, seed) ->
                        new Step<>(seen, action == 0 ? new Rng(seed).nextDouble() : 0, true)))
                .baseline("nothing", _ -> 1)
                .set("eval.final_episodes", episodes)
                .steps(1)
                .train();

        Difference gain = result.baseline("nothing").gain();
        assertThat((gain.high() - gain.mean()) / result.evaluation().standardError())
                .isCloseTo(quantile, withinPercentage(0.1));
    }

    @Test
    void scoresDoNotDependOnTheCopies() {
        assertThat(alwaysZero().set("copies", 5).train().baselines())
                .isEqualTo(alwaysZero().train().baselines());
    }

    @Test
    void aBaselineWithLongEpisodesPlaysOnlyTheFirst() {
        Result<float[], Integer> result = new Spy()
                .on(() -> new Scripted((seen, _, action, _) -> new Step<>(seen, 1, action == 0)))
                .baseline("stay", _ -> 1)
                .steps(10)
                .train();

        assertThat(result.evaluation().episodes()).isEqualTo(100);
        assertThat(result.baseline("stay").evaluation().episodes()).isEqualTo(3);
    }

    @Test
    void aRuleThatFailsCostsOnlyItsOwnScore() {
        Notices notices = new Notices();
        Result<float[], Integer> result = alwaysZero()
                .baseline("illegal", _ -> 7)
                .baseline("broken", seen -> (int) seen[3])
                .listener(notices)
                .train();

        assertThat(result.baselines()).containsOnlyKeys("random", "expert");
        assertThat(notices.all).hasSize(2);
        assertThat(notices.all.get(0)).contains("'broken'", "Index 3");
        assertThat(notices.all.get(1)).contains("'illegal'", "7");
        assertThatThrownBy(() -> result.baseline("broken")).hasMessageContaining("[random, expert]");
    }

    @Test
    void baselinesCanBeTurnedOff() {
        Result<float[], Integer> result =
                alwaysZero().set("eval.baselines", false).train();

        assertThat(result.baselines()).isEmpty();
        assertThat(result.evaluationSteps()).isEqualTo(100 * 10);
    }

    @Test
    void metricsAreLoggedAndSurviveAResume() {
        alwaysZero().set("eval.every_steps", 200).out(folder).train();
        Result<float[], Integer> resumed = alwaysZero().steps(700).resume(folder);

        Set<String> tags = new HashSet<>();
        Metrics.read(folder, (_, _, tag, _) -> tags.add(tag));
        assertThat(tags).contains("metrics/mistakes", "metrics/high bonus", "eval_metrics/mistakes");
        assertThat(resumed.progress().metrics().get("metrics/mistakes"))
                .isNotNull()
                .isEqualTo(alwaysZero().steps(700).train().progress().metrics().get("metrics/mistakes"));
    }

    @Test
    void metricsThatThrowNameTheEnvironmentAndTheEpisode() {
        Pipeline<float[], Integer> pipeline = new Spy().on(() -> new Orders() {
            @Override
            public Map<String, Double> metrics() {
                throw new IllegalStateException("no books");
            }
        });

        assertThatThrownBy(pipeline::train).hasMessageContainingAll("environment", "metrics of episode 1", "no books");
    }

    @Test
    void aVectorEnvironmentGivesMetricsByRowAndRulesForOneRow() {
        class Rows implements VectorEnvironment<float[], Integer>, Baselines<float[], Integer> {
            private final List<Orders> rows;

            Rows(int count) {
                rows = Stream.generate(Orders::new).limit(count).toList();
            }

            @Override
            public Space<float[]> observationSpace() {
                return rows.getFirst().observationSpace();
            }

            @Override
            public ActionSpace<Integer> actionSpace() {
                return rows.getFirst().actionSpace();
            }

            @Override
            public void reset(int row, long seed, StepBatch batch) {
                batch.setObservation(row, rows.get(row).reset(seed));
            }

            @Override
            public void step(int from, int to, StepBatch batch) {
                IntStream.range(from, to)
                        .filter(row -> batch.active()[row])
                        .forEach(row -> batch.set(row, rows.get(row).step((Integer) batch.action(row))));
            }

            @Override
            public Map<String, Double> metrics(int row) {
                return rows.get(row).metrics();
            }

            @Override
            public Map<String, Function<float[], Integer>> baselines() {
                return rows.getFirst().baselines();
            }
        }

        Result<float[], Integer> vector = new Spy()
                .on(() -> Vectorized.of(Rows::new))
                .set("copies", 4)
                .steps(500)
                .train();
        Result<float[], Integer> plain = alwaysZero().set("copies", 4).train();

        assertThat(vector.evaluation()).isEqualTo(plain.evaluation());
        assertThat(vector.baselines()).containsKey("expert").isEqualTo(plain.baselines());
    }

    @Test
    void theBestPolicyIsPickedAndScoredOnTheOtherEnvironment() {
        Supplier<Pipeline<float[], Integer>> pipeline = () -> Pipeline.of("ppo", Orders::new)
                .set("threads", 1)
                .set("eval.every_steps", 16)
                .set("eval.episodes", 2)
                .set("eval.sample", false)
                .steps(6000);
        Result<float[], Integer> usual = pipeline.get().train();
        Result<float[], Integer> swapped =
                pipeline.get().evaluateOn(() -> new Orders(true)).train();

        assertThat(swapped.weightsSha256()).isEqualTo(usual.weightsSha256());
        assertThat(usual.metrics()).containsEntry("mistakes", 0.0);
        // The last policy makes all ten mistakes there, and an early one fewer.
        assertThat(swapped.metrics().get("mistakes")).isBetween(1.0, 9.0);
        assertThat(swapped.baseline("expert").evaluation().metrics()).containsEntry("mistakes", 0.0);
    }

    @Test
    void theOtherEnvironmentIsClosedAndMustHaveTheSameSpaces() {
        AtomicInteger open = new AtomicInteger();
        IntFunction<Orders> counted = actions -> {
            open.incrementAndGet();
            return new Orders() {
                @Override
                public ActionSpace<Integer> actionSpace() {
                    return new Discrete(actions);
                }

                @Override
                public void close() {
                    open.decrementAndGet();
                }
            };
        };

        alwaysZero().set("copies", 4).evaluateOn(() -> counted.apply(2)).train();
        assertThatThrownBy(alwaysZero().evaluateOn(() -> counted.apply(3))::train)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("eval.env: the policy is trained for");
        assertThat(open).hasValue(0);
    }
}
