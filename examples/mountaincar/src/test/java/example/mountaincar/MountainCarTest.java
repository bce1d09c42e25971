package example.mountaincar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Step;
import dev.bellman.testkit.EnvironmentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MountainCarTest extends EnvironmentContract {
    @Override
    protected MountainCar create() {
        return new MountainCar();
    }

    @Test
    void followsGymnasiumsTrajectoriesExactly() throws IOException {
        MountainCar car = create();
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/gymnasium.txt"));
        assertThat(lines).as("steps that hit the wall").anyMatch(line -> line.endsWith(" -1.2 0.0"));
        for (String line : lines) {
            String[] words = line.split(" ");
            if (words[0].equals("start")) {
                car.restAt(Double.parseDouble(words[1]));
                continue;
            }
            Step<float[]> step = car.step(Integer.parseInt(words[0]));
            assertThat(step.reward()).isEqualTo(Double.parseDouble(words[1]));
            assertThat(step.terminated()).isEqualTo(words[2].equals("1"));
            assertThat(step.observation()).containsExactly(Float.parseFloat(words[3]), Float.parseFloat(words[4]));
        }
    }
}
