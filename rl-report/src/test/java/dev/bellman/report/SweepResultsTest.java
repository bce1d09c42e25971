package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.store.Python;
import dev.bellman.store.log.RunLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SweepResultsTest {
    @TempDir
    Path folder;

    /** Both sides draw their resamples at random, so ours must lie within half a percentile of SciPy's. */
    @ParameterizedTest
    @CsvFileSource(resources = "scipy-bootstrap.csv")
    void matchesSciPy(
            String table, double iqm, double below, double low, double above, double under, double high, double over) {
        double[] scores =
                Arrays.stream(table.split(" ")).mapToDouble(Double::parseDouble).toArray();
        Estimate estimate = Estimate.of(scores, Estimate.RESAMPLES);

        assertThat(estimate.iqm()).isCloseTo(iqm, within(1e-9));
        assertThat(estimate.low()).isBetween(below - 1e-9, above + 1e-9).isCloseTo(low, within(0.1 * (high - low)));
        assertThat(estimate.high()).isBetween(under - 1e-9, over + 1e-9).isCloseTo(high, within(0.1 * (high - low)));
        assertThat(Estimate.of(Arrays.stream(scores).sorted().toArray(), Estimate.RESAMPLES))
                .isEqualTo(estimate);
    }

    @Test
    void ranksCompleteSettingsFirstAndListsFailures() throws IOException {
        SweepResults results = results();
        assertThat(results.best().getFirst().setting()).isEqualTo(Map.of("gamma", "0.99"));
        assertThat(results.table()).isEqualTo("""
                gamma  finished    IQM    95% interval
                0.99        2/2  300.0  200.0 to 400.0
                0.9         2/2  15.00  10.00 to 20.00
                <b>         1/2  500.0               -
                2           0/1      -               -
                bad (seed 2) failed: the loss turned NaN
                worse (seed 1) failed: the mean return is NaN
                """);
        assertThat(SweepResults.of(List.of(Trial.failed(Map.of(), 1, folder, "no")))
                        .best())
                .isEmpty();
    }

    @Test
    void aTrialThatStoppedEarlyKeepsItsLastValueInTheCurve() throws IOException {
        results().write(folder, "gammas");
        JsonNode curve = ReportTest.data(folder.resolve("report.html")).at("/rows/0/curve");
        assertThat(curve.path("steps").valueStream().map(JsonNode::asInt))
                .startsWith(10)
                .endsWith(400);
        assertThat(curve.path("iqm").valueStream().map(JsonNode::asDouble))
                .startsWith(1.0)
                .endsWith((10.5 + 20.5) / 2);
    }

    @Test
    void pyarrowReadsTheTables() throws Exception {
        results().write(folder, "gammas");
        String script = """
                import sys
                import pyarrow.ipc as ipc

                results, trials = (ipc.open_file(f"{sys.argv[1]}/{name}.arrow").read_all() for name in ("results", "trials"))
                print(results.to_pylist()[0], results["ci_low"].to_pylist(), trials.to_pylist()[5], sep="\\n")
                """;
        assertThat(Python.run(script, folder))
                .containsExactly(
                        "{'gamma': '0.99', 'trials': 2, 'finished': 2, 'iqm': 300.0, 'ci_low': 200.0, 'ci_high': 400.0}",
                        "[200.0, 10.0, None, None]",
                        "{'gamma': '<b>', 'seed': 2, 'run': 'bad', 'mean_return': None, 'failure': 'the loss\\nturned NaN'}");
    }

    @Test
    void chromiumDrawsTheReport() throws Exception {
        results().write(folder, "<i>gammas");
        assertThat(Chromium.content(folder.resolve("report.html"), folder))
                .contains(
                        "<h1>&lt;i&gt;gammas</h1>",
                        "The best is gamma 0.99.",
                        "200 to 400",
                        "&lt;b&gt;",
                        "turned NaN",
                        "<canvas")
                .doesNotContain("undefined");
    }

    private SweepResults results() throws IOException {
        return SweepResults.of(List.of(
                Trial.finished(Map.of("gamma", "2"), 1, Path.of("worse"), Double.NaN),
                trial("0.9", 1, 10),
                trial("<b>", 1, 500),
                trial("0.99", 1, 200),
                trial("0.9", 2, 20),
                Trial.failed(Map.of("gamma", "<b>"), 2, Path.of("bad"), "the loss\nturned NaN"),
                trial("0.99", 2, 400)));
    }

    /** A trial of as many steps as its score, whose episode number n lasts 10 steps and returns n. */
    private Trial trial(String gamma, int seed, int score) throws IOException {
        Path run = Files.createDirectory(folder.resolve("run-" + score));
        try (RunLog log = RunLog.open(run)) {
            IntStream.rangeClosed(1, score / 10).forEach(episode -> log.episode(10L * episode, 0, episode, 10, false));
        }
        return Trial.finished(Map.of("gamma", gamma), seed, run, score);
    }
}
