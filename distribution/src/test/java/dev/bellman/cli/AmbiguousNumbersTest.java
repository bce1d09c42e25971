package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmbiguousNumbersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --steps=100.000                                   | 100_000
            --steps=1.000.000                                 | 1_000_000
            --steps=2.500                                     | 2_500
            --seed=-1.000                                     | -1_000
            --set=memory.capacity_steps=50.000                | 50_000
            --set=algorithm.network.hidden=[64, 1.000]        | 1_000
            --set=algorithm.epsilon=1 to 0.1 over 10.000 steps | 10_000
            """)
    void aWholeNumberWithAPointBeforeThreeDigitsIsRefused(String option, String advice) {
        assertThat(Rl.run("train", "dqn", "cartpole", option, "--out", folder.resolve("run"))
                        .refusal())
                .contains("is ambiguous", "as in '" + advice + "'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "seeds: [1.000]",
                "seeds: [1]\ngrid: {steps: [10.000, 20.000]}",
                "seeds: [1]\nrandom: {samples: 2, space: {steps: {integer: [1.000, 5.000]}}}",
                "seeds: [1]\nrandom: {samples: 1.000, space: {steps: [1, 2]}}"
            })
    void soItIsInASweep(String lines) throws IOException {
        Path file = Files.writeString(
                folder.resolve("sweep.yaml"), "base: {algorithm: q-learning, env: frozenlake}\n" + lines);
        assertThat(Rl.run("sweep", file, "--out", folder.resolve("out")).refusal())
                .contains("is ambiguous");
    }

    record Numbers(
            @Setting(doc = "Real.") List<Double> real,
            @Setting(doc = "Whole.") List<Long> whole,
            @Setting(doc = "A schedule.") Schedule rate) {}

    @Test
    void numbersThatCanMeanOnlyOneThingAreRead() {
        assertThat(
                        Settings.of(
                                Numbers.class,
                                "{real: [0.001, 1.000], whole: [100.0, 0.000, 1.500e3, 100_000], rate: 1.000 to 0.001 over 1e4 steps}"))
                .isEqualTo(new Numbers(
                        List.of(0.001, 1.0), List.of(100L, 0L, 1500L, 100_000L), new Schedule(1, 0.001, 10_000)));
    }
}
