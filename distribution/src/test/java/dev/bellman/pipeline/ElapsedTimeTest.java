package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElapsedTimeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"q-learning", "dqn", "pqn", "reinforce", "a2c", "ppo"})
    void aStepIsDiscountedByItsTime(String algorithm) {
        assertThat(pipeline(algorithm, 300).train().policy().act(0)).isEqualTo(Detour.SHORT);
        assertThat(pipeline(algorithm, 0.5).train().policy().act(0)).isEqualTo(Detour.LONG);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "ppo"})
    void aResumeKeepsTheTimesOfStepsThatWait(String algorithm) throws IOException {
        pipeline(algorithm, 7)
                .set("copies", 3)
                .steps(1500)
                .out(folder.resolve("whole"))
                .train();
        pipeline(algorithm, 7)
                .set("copies", 3)
                .steps(1203)
                .out(folder.resolve("parts"))
                .train();
        pipeline(algorithm, 7)
                .set("copies", 3)
                .steps(1500)
                .resumeOrStart(folder.resolve("parts"))
                .train();
        assertThat(Logs.weights(folder.resolve("parts"))).isEqualTo(Logs.weights(folder.resolve("whole")));
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY})
    void anImpossibleTimeIsRefused(double time) {
        assertThatThrownBy(pipeline("q-learning", time)::train).hasMessageContaining("the elapsed time is " + time);
    }

    @Test
    void anAlgorithmThatIgnoresTimeIsRefusedIt() {
        assertThatThrownBy(new Spy().on(() -> new Detour(3)).steps(10)::train)
                .hasMessageContaining("spy does not discount by elapsed time");
    }

    private static Pipeline<Integer, Integer> pipeline(String algorithm, double longTime) {
        return Pipeline.of(algorithm, () -> new Detour(longTime))
                .steps(3000)
                .set("threads", 1)
                .set("eval", Map.of("every_steps", 0, "final_episodes", 1, "sample", false));
    }
}
