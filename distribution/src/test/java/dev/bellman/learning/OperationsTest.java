package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Difference;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With no setting, PPO beats the tuned rules. It prints the rows of the table in {@code docs/operations.md}. */
@Tag("learning")
class OperationsTest {
    @Test
    void ppoBeatsThreeOfTheFourRulesOnFourOfFiveSeeds() {
        assertThat(List.of("supply-chain", "heating", "bin-packing", "dispatch"))
                .filteredOn(task -> seedsThatBeatTheRule(task) >= 4)
                .hasSizeGreaterThanOrEqualTo(3);
    }

    private static long seedsThatBeatTheRule(String task) {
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
        return results.stream()
                .filter(result -> result.baseline("rule").gain().low() > 0)
                .count();
    }
}
