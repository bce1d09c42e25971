package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.env.pendulum.Pendulum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clones, fine-tuning, IQL and the estimates of their returns. It prints the figures of {@code docs/logs.md}. */
@Tag("learning")
class LogLearningTest {
    private static final long SEED = 1001;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "heating, 1000000, 10000, 0.5",
        "dispatch, 200000, 20000, 0.5",
        // On these two a clone saves steps, but not the half that is aimed at.
        "supply-chain, 1000000, 5000, 1",
        "bin-packing, 2000000, 25000, 1"
    })
    void ppoKeepsWhatACloneHasLearned(String task, long steps, long every, double shareOfSteps) {
        Result<?, ?> clone = pipeline("bc", task)
                .imitate("rule")
                .set("data.estimate_updates", 10_000)
                .set("eval.final_episodes", 1000)
                .out(folder.resolve("clone"))
                .train();
        Result<?, ?> mediocre = pipeline("bc", task)
                .imitate("rule")
                .steps(10)
                .out(folder.resolve("mediocre"))
                .train();
        System.out.printf(
                Locale.ROOT,
                "%s: clone %.1f%%, return %.5g, estimated %.5g; mediocre clone %.1f%%%n",
                task,
                percent(clone),
                clone.meanReturn(),
                clone.estimatedReturn().orElseThrow(),
                percent(mediocre));
        NavigableMap<Long, Double> tuned =
                curve(pipeline("ppo", task).startFrom(folder.resolve("clone")), steps, every);
        NavigableMap<Long, Double> repaired =
                curve(pipeline("ppo", task).startFrom(folder.resolve("mediocre")), steps, every);
        NavigableMap<Long, Double> fresh = curve(pipeline("ppo", task), steps, every);
        // All three are evaluated on the same episodes, where the clone's first score tells what the rule's would be.
        double overRule = clone.baseline("rule").gain().mean();
        double rule = tuned.firstEntry().getValue() - overRule;
        double range = clone.baseline("random").gain().mean() - overRule;
        for (NavigableMap<Long, Double> curve : List.of(tuned, repaired, fresh)) {
            curve.replaceAll((_, score) -> 100 + 100 * (score - rule) / range);
            System.out.printf(
                    Locale.ROOT,
                    "  lowest %.1f%%, highest %.1f%%, above the rule from step %,d%n",
                    Collections.min(curve.values()),
                    Collections.max(curve.values()),
                    stepsToBeatTheRule(curve));
        }
        assertThat(percent(clone)).isGreaterThanOrEqualTo(97);
        assertThat(Collections.min(tuned.values())).isGreaterThanOrEqualTo(90);
        if (stepsToBeatTheRule(fresh) < Long.MAX_VALUE) {
            assertThat(stepsToBeatTheRule(tuned))
                    .isLessThanOrEqualTo((long) (shareOfSteps * stepsToBeatTheRule(fresh)));
        }
        assertThat(Collections.max(repaired.values())).isGreaterThan(Collections.max(fresh.values()) - 5);
    }

    private static NavigableMap<Long, Double> curve(Pipeline<?, ?> pipeline, long steps, long every) {
        NavigableMap<Long, Double> scores = new TreeMap<>();
        pipeline.steps(steps)
                .set("eval.every_steps", every)
                .set("eval.episodes", 50)
                .set("eval.final_episodes", 1)
                .listener(new Listener() {
                    @Override
                    public void evaluated(long step, Evaluation evaluation) {
                        scores.put(step, evaluation.meanReturn());
                    }
                })
                .train();
        return scores;
    }

    /** The first evaluation after the start from which three in a row beat the rule. */
    private static long stepsToBeatTheRule(NavigableMap<Long, Double> curve) {
        return curve.tailMap(0L, false).keySet().stream()
                .filter(step -> curve.tailMap(step).values().stream()
                                .limit(3)
                                .filter(score -> score > 100)
                                .count()
                        == 3)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(longs = {1001, 1002, 1003})
    void iqlBeatsAMixedLogAndItsClone(long seed) throws IOException {
        Path log = mixedPendulumLog(seed);
        Map<String, Result<?, ?>> results = new TreeMap<>();
        for (String algorithm : new String[] {"bc", "iql"}) {
            // With no evaluation on the way, the log alone decides which policy is delivered.
            Result<?, ?> result = pipeline(algorithm, "pendulum")
                    .seed(seed)
                    .data(log)
                    .set("data.observation", List.of("x", "y", "spin"))
                    .set("data.estimate_updates", 10_000)
                    .set("eval.every_steps", 0)
                    .train();
            System.out.printf(
                    Locale.ROOT,
                    "pendulum, %s: log %.0f, return %.0f, estimated %.0f%n",
                    algorithm,
                    logMean(result),
                    result.meanReturn(),
                    result.estimatedReturn().orElseThrow());
            results.put(algorithm, result);
        }
        assertThat(results.get("iql").meanReturn())
                .isGreaterThan(logMean(results.get("iql")))
                .isGreaterThan(results.get("bc").meanReturn());
    }

    /** A third each of a good policy's episodes, of its episodes with half the actions at random, and of random play. */
    private Path mixedPendulumLog(long seed) throws IOException {
        Policy<float[], float[]> good = Pipeline.of("sac", Pendulum::new)
                .seed(seed)
                .steps(10_000)
                .set("threads", 1)
                .train()
                .policy();
        StringBuilder csv = new StringBuilder("episode,x,y,spin,action,reward\n");
        Rng random = new Rng(seed);
        Pendulum pendulum = new Pendulum();
        for (int episode = 0; episode < 150; episode++) {
            float[] seen = pendulum.reset(random.nextLong()).clone();
            for (int time = 0; time < 200; time++) {
                float torque = random.nextDouble() < episode % 3 / 2.0 ? random.nextFloat(-2, 2) : good.act(seen)[0];
                Step<float[]> step = pendulum.step(new float[] {torque});
                csv.append(String.format(
                        Locale.ROOT, "%d,%f,%f,%f,%f,%f%n", episode, seen[0], seen[1], seen[2], torque, step.reward()));
                seen = step.observation().clone();
            }
        }
        return Files.writeString(folder.resolve("log.csv"), csv);
    }

    private static double logMean(Result<?, ?> result) {
        return (Double) ((Map<?, ?>) result.summary().get("log")).get("mean_return");
    }

    private static Pipeline<Object, Object> pipeline(String algorithm, String task) {
        return Pipeline.<Object, Object>of(algorithm, task).seed(SEED).set("threads", 1);
    }

    /** Random play is 0%, and the rule 100%. */
    private static double percent(Result<?, ?> result) {
        double overRule = result.baseline("rule").gain().mean();
        return 100 + 100 * overRule / (result.baseline("random").gain().mean() - overRule);
    }
}
