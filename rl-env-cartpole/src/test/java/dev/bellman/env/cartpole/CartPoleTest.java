package dev.bellman.env.cartpole;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.testkit.EnvironmentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CartPoleTest extends EnvironmentContract {
    private final CartPole cartPole = new CartPole();

    @Override
    protected Environment<?, ?> create() {
        return new CartPole();
    }

    @Test
    void followsGymnasiumsTrajectoriesExactly() throws IOException {
        int endings = 0;
        for (String line : Files.readAllLines(Path.of("src/test/resources/gymnasium.txt"))) {
            double[] row = Stream.of(line.replace("start ", "").split(" "))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            if (line.startsWith("start")) {
                cartPole.moveTo(row[0], row[1], row[2], row[3]);
                continue;
            }
            Step<float[]> step = cartPole.step((int) row[0]);
            assertThat(step.reward()).isEqualTo(row[1]);
            assertThat(step.terminated()).isEqualTo(row[2] == 1);
            assertThat(step.observation())
                    .containsExactly((float) row[3], (float) row[4], (float) row[5], (float) row[6]);
            endings += step.terminated() ? 1 : 0;
        }
        assertThat(endings).isEqualTo(4);
    }

    @Test
    void onePushFromRestChangesOnlyTheVelocities() {
        cartPole.moveTo(0, 0, 0, 0);
        assertThat(cartPole.step(1).observation()).containsExactly(0, 0.19512194f, 0, -0.29268292f);
    }

    @Test
    void aPoleAtThirteenDegreesHasFallenAndStillEarnsOne() {
        cartPole.moveTo(0, 0, Math.toRadians(13), 0);
        Step<float[]> step = cartPole.step(0);
        assertThat(step.terminated()).isTrue();
        assertThat(step.reward()).isEqualTo(1);
    }

    @Test
    void startsFillGymnasiumsRange() {
        for (int element : new int[] {0, 1, 2, 3}) {
            DoubleSummaryStatistics starts = IntStream.range(0, 2000)
                    .mapToDouble(seed -> cartPole.reset(seed)[element])
                    .summaryStatistics();
            assertThat(starts.getMin()).isBetween(-0.05, -0.049);
            assertThat(starts.getMax()).isBetween(0.049, 0.05);
        }
    }

    @ParameterizedTest
    @CsvSource({"V0, 200, 195", "V1, 500, 475"})
    void versionsHaveGymnasiumsLimitsAndPassMarks(CartPoleSettings.Version version, int limit, double mark) {
        assertThat(new CartPole(version).stepLimit()).hasValue(limit);
        assertThat(new CartPole(version).passMark()).hasValue(mark);
    }
}
