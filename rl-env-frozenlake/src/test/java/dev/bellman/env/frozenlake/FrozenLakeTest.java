package dev.bellman.env.frozenlake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.env.DynamicProgramming;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.testkit.EnvironmentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrozenLakeTest extends EnvironmentContract {
    private static FrozenLake lake(String map, boolean slippery) {
        return new FrozenLake(new FrozenLakeSettings(map, slippery));
    }

    @Override
    protected Environment<?, ?> create() {
        return lake("8x8", true);
    }

    @ParameterizedTest
    @CsvSource({"4x4-slippery, 4x4, true", "8x8-slippery, 8x8, true", "wide-firm, SFFHG FHFFS, false"})
    void theModelIsGymnasiumsTable(String table, String map, boolean slippery) throws IOException {
        TransitionModel model = lake(map, slippery).model();
        // Random values make an action's value a fingerprint of its outcomes.
        double[] values = new Rng(1).doubles(model.states()).toArray();
        double[] expected = new double[model.states() * 4];
        for (String line : Files.readAllLines(Path.of("src/test/resources", table + ".txt"))) {
            double[] row =
                    Stream.of(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
            expected[(int) (row[0] * 4 + row[1])] += row[2] * (row[4] + (1 - row[5]) * 0.9 * values[(int) row[3]]);
        }
        for (int pair = 0; pair < expected.length; pair++) {
            assertThat(model.actionValue(pair / 4, pair % 4, values, 0.9)).isCloseTo(expected[pair], within(1e-10));
        }
    }

    @ParameterizedTest
    @CsvSource({"4x4, 0.542026", "8x8, 0.414640"})
    void optimalStartValuesAreThoseOfGymnasiumsTables(String map, double value) {
        TransitionModel model = lake(map, true).model();
        assertThat(model.startValue(DynamicProgramming.optimalValues(model, 0.99)))
                .isCloseTo(value, within(1e-6));
    }

    @Test
    void aStepGoesAheadOrSidewaysEquallyOftenAndNeverBack() {
        FrozenLake lake = lake("FHF FSG FFF", true);
        Map<Step<Integer>, Integer> counts = new HashMap<>();
        for (int seed = 0; seed < 9000; seed++) {
            lake.reset(seed);
            counts.merge(lake.step(2), 1, Integer::sum);
        }
        assertThat(counts)
                .containsOnlyKeys(List.of(new Step<>(1, 0, true), new Step<>(5, 1, true), new Step<>(7, 0, false)));
        assertThat(counts.values()).allSatisfy(count -> assertThat(count).isBetween(2850, 3150));
    }

    @Test
    void everyStartIsUsed() {
        FrozenLake lake = lake("SFGS", false);
        assertThat(IntStream.range(0, 50).mapToObj(lake::reset)).containsOnly(0, 3);
        assertThat(lake.model().startValue(new double[] {2, 100, 100, 4})).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"4x4, 100, 0.70", "8x8, 200, 0.85", "sfff fhfh fffh hffg, 100, 0.70"})
    void gymnasiumsMapsHaveItsLimitsAndPassMarks(String map, int limit, double mark) {
        assertThat(lake(map, true).stepLimit()).hasValue(limit);
        assertThat(lake(map, true).passMark()).hasValue(mark);
    }

    @Test
    void aMazeGetsTimeForItsWindingPathAndNoPassMark() {
        FrozenLake maze = lake("SFFFF HHHHF FFFFF FHHHH FFFFG", true);
        assertThat(maze.stepLimit()).hasValue(12 * 16);
        assertThat(maze.passMark()).isEmpty();
    }
}
