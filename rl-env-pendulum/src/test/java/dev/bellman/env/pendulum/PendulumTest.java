package dev.bellman.env.pendulum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.testkit.EnvironmentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.junit.jupiter.api.Test;

class PendulumTest extends EnvironmentContract {
    private final Pendulum pendulum = new Pendulum();

    @Override
    protected Environment<?, ?> create() {
        return new Pendulum();
    }

    @Test
    void followsGymnasiumsTrajectories() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/gymnasium.txt"));
        assertThat(lines).hasSize(2 * (1 + pendulum.stepLimit().orElseThrow()));
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            if (words[0].equals("start")) {
                pendulum.moveTo(Double.parseDouble(words[1]), Double.parseDouble(words[2]));
                continue;
            }
            Step<float[]> step = pendulum.step(new float[] {Float.parseFloat(words[0])});
            assertThat(step.reward()).isCloseTo(Double.parseDouble(words[1]), within(1e-9));
            assertThat(step.ended()).isFalse();
            assertThat(step.observation())
                    .containsExactly(
                            Float.parseFloat(words[3]), Float.parseFloat(words[4]), Float.parseFloat(words[5]));
        }
    }

    @Test
    void startsAtAnyAngleWithASpeedOfAtMostOne() {
        DoubleSummaryStatistics angles = new DoubleSummaryStatistics();
        DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
        for (int seed = 0; seed < 2000; seed++) {
            float[] start = pendulum.reset(seed);
            angles.accept(Math.atan2(start[1], start[0]));
            speeds.accept(start[2]);
        }
        assertThat(angles.getMax() - angles.getMin()).isGreaterThan(6.25);
        assertThat(speeds.getMin()).isBetween(-1.0, -0.99);
        assertThat(speeds.getMax()).isBetween(0.99, 1.0);
    }
}
