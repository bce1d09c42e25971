package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Difference;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With no setting, PPO beats the tuned rules. It prints the rows of the table in {@code docs/operations.md}. */
@Tag("learning")
class OperationsTest {
    /** Dispatch only has to come most of the way from random play to its rule. */
    @ParameterizedTest
    @CsvSource({"supply-chain, 1", "heating, 1", "bin-packing, 1", "dispatch, 0.85"})
    void ppoAgainstTheRule(String task, double share) {
        List<Result<?, ?>> results = LongStream.rangeClosed(1001, 1005)
                .<Result<?, ?>>mapToObj(seed ->
                        Pipeline.of("ppo", task).seed(seed).set("threads", 1).train())
                .toList();
        for (Result<?, ?> result : results) {
            Difference gain = result.baseline("rule").gain();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.5g | %.3g (%.3g to %.3g) |%n",
                    task,
                    result.summary().get("seed"),
                    result.meanReturn(),
                    gain.mean(),
                    gain.low(),
                    gain.high());
        }
        assertThat(results)
                .filteredOn(result -> {
                    double overRandom =
                            result.baseline(BaselineScore.RANDOM).gain().mean();
                    return overRandom
                                    / (overRandom
                                            - result.baseline("rule").gain().mean())
                            > share;
                })
                .hasSizeGreaterThanOrEqualTo(4);
    }
}
