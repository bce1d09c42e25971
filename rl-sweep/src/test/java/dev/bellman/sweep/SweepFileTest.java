package dev.bellman.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepFileTest {
    @TempDir
    Path folder;

    @Test
    void aGridVariesItsLastKeyFastest() throws IOException {
        SweepFile file = read("base: {steps: 5}\nseeds: [3, 1]\ngrid: {a: [x, y], b: {c: [[1, 2], null]}}");
        assertThat(file.seeds()).containsExactly(3L, 1L);
        assertThat(file.base().values()).containsOnlyKeys("steps");
        assertThat(values(file, "a")).containsExactly("x", "x", "y", "y");
        assertThat(values(file, "b.c")).containsExactly("[1, 2]", "null", "[1, 2]", "null");
    }

    @Test
    void drawsFollowTheirDistributions() throws IOException {
        SweepFile file = read("""
                seeds: [1]
                random:
                  samples: 2000
                  space:
                    rate: {log_uniform: [1e-5, 1e-1]}
                    gamma: {uniform: [0.9999, 1]}
                    steps: {integer: [-1, 2]}
                    loss: [huber, squared]
                """);
        assertThat(numbers(file, "rate"))
                .allMatch(rate -> rate >= 1e-5 && rate <= 1e-1)
                .filteredOn(rate -> rate < 1e-4)
                .hasSizeBetween(420, 580);
        assertThat(numbers(file, "gamma"))
                .allMatch(gamma -> gamma >= 0.9999 && gamma <= 1)
                .filteredOn(gamma -> gamma < 0.99992)
                .hasSizeBetween(330, 470);
        assertThat(values(file, "steps")).containsOnly("-1", "0", "1", "2");
        assertThat(values(file, "loss")).containsOnly("huber", "squared");
    }

    @Test
    void moreSamplesOrKeysKeepEarlierDrawsAndAnotherSeedDoesNot() throws IOException {
        String search = "seeds: [1]\nrandom: {samples: %d, seed: %d, space: {%s x: {uniform: [0, 1]}}}";
        List<String> first = values(read(search.formatted(3, 7, "")), "x");
        assertThat(values(read(search.formatted(5, 7, "a: [1, 2],")), "x")).startsWith(first.toArray(String[]::new));
        assertThat(values(read(search.formatted(3, 8, "")), "x")).doesNotContainAnyElementsOf(first);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                    | seeds
            {seeds: []}                                                           | one seed or more
            {seeds: [1, 1]}                                                       | none of them twice
            {seeds: [one]}                                                        | seeds
            {seeds: [1], gird: 1}                                                 | Did you mean grid
            {seeds: [1], grid: [a]}                                               | keys with their values
            {seeds: [1], grid: {a: 1}}                                            | expected a list
            {seeds: [1], grid: {a: []}}                                           | expected a list
            {seeds: [1], base: missing.yaml}                                      | missing.yaml: there is no such file
            {seeds: [1], base: [a]}                                               | a file's name, or settings
            {seeds: [1], random: {samples: 2}}                                    | both samples and space
            {seeds: [1], random: {samples: 2, space: {a: {uniform: [2, 1]}}}}     | below the second
            {seeds: [1], random: {samples: 2, space: {a: {uniform: [0, x]}}}}     | is not a number
            {seeds: [1], random: {samples: 2, space: {a: {log_uniform: [0, 1]}}}} | above 0
            {seeds: [1], random: {samples: 2, space: {a: {integer: [0, 1.5]}}}}   | whole numbers
            {seeds: [1], grid: {a: [1]}, random: {samples: 2, space: {a: [1]}}}   | swept twice
            {seeds: [1], grid: {a: [1, 2]}, random: {samples: 10000, space: {b: [1]}}} | may have 10,000 settings
            """)
    void aBadFileIsRefusedWithItsCause(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    private SweepFile read(String yaml) throws IOException {
        return SweepFile.read(Files.writeString(folder.resolve("sweep.yaml"), yaml));
    }

    private static List<String> values(SweepFile file, String key) {
        return file.points().stream()
                .map(point -> String.valueOf(point.get(key).plain()))
                .toList();
    }

    private static List<Double> numbers(SweepFile file, String key) {
        return values(file, key).stream().map(Double::valueOf).toList();
    }
}
