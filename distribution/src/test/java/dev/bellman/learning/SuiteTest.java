package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Stats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The defaults beside those of 0.1.0. It prints the table in {@code docs/algorithms.md}. */
@Tag("learning")
class SuiteTest {
    private static final Map<String, Map<String, Object>> EARLIER = Map.of(
            "ppo",
                    Map.of(
                            "max_growth",
                            1,
                            "target_kl",
                            0,
                            "standardize_values",
                            false,
                            "entropy_weight",
                            0,
                            "gae_lambda",
                            0.95,
                            "epochs",
                            10),
            "a2c", Map.of("gae_lambda", 0.95, "optimizer.learning_rate", 0.0005));
    private static final int SEEDS = 3;

    /** A loss counts from this size on, if it is also over two standard errors. */
    private static final double LEAST_LOSS = 0.02;

    @ParameterizedTest
    @CsvSource({"ppo, true", "ppo, false", "a2c, true", "a2c, false"})
    void areNoWorseOnAnyTaskAndBetterOverAll(String algorithm, boolean chosenOn) {
        List<Suite.Entry> entries = chosenOn ? Suite.CHOSEN_ON : Suite.LEFT_OUT;
        List<Double> earlier = new ArrayList<>();
        List<Double> present = new ArrayList<>();
        List<String> worse = new ArrayList<>();
        for (Suite.Entry entry : entries) {
            Stats before = score(entry, algorithm, Map.of("algorithm", EARLIER.get(algorithm)), earlier);
            Stats now = score(entry, algorithm, Map.of(), present);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %,d | %.3f | %.3f | %.3f | %.3f |%n",
                    algorithm,
                    entry.name(),
                    entry.steps(),
                    now.mean(),
                    now.min(),
                    before.mean(),
                    before.min());
            double error = Math.sqrt((now.sampleVariance() + before.sampleVariance()) / SEEDS);
            if (before.mean() - now.mean() > Math.max(LEAST_LOSS, 2 * error)) {
                worse.add(entry.name());
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | Interquartile mean, and worst | | %.3f | %.3f | %.3f | %.3f |%n",
                algorithm,
                Suite.interquartileMean(present),
                Collections.min(present),
                Suite.interquartileMean(earlier),
                Collections.min(earlier));
        assertThat(worse).isEmpty();
        assertThat(Suite.interquartileMean(present)).isGreaterThan(Suite.interquartileMean(earlier));
    }

    private static Stats score(Suite.Entry entry, String algorithm, Map<String, Object> settings, List<Double> all) {
        List<Double> scores = LongStream.range(1001, 1001 + SEEDS)
                .mapToObj(seed -> entry.score(algorithm, settings, seed))
                .toList();
        all.addAll(scores);
        return Stats.of(scores);
    }
}
