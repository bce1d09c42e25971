package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.store.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepFindingsTest {
    private static final Criterion LEAST_COST = new Criterion(Optional.of("cost"), true);

    @TempDir
    Path folder;

    private Trial trial(String gamma, long seed, double meanReturn, Map<String, ?> more) {
        Map<String, Object> summary = new HashMap<>(more);
        summary.put("mean_return", meanReturn);
        return Trial.finished(Map.of("gamma", gamma), seed, folder.resolve(gamma + "-" + seed), Json.tree(summary));
    }

    private Trial costing(String gamma, double meanReturn, double cost) {
        return trial(gamma, 1, meanReturn, Map.of("metrics", Map.of("cost", cost, "<b>late", 2)));
    }

    @Test
    void aMetricRanksInEitherDirection() {
        List<Trial> trials =
                List.of(costing("a", 9, 5), costing("b", 1, 3), costing("c", 2, 8), trial("d", 1, 99, Map.of()));
        Function<Criterion, List<String>> order = criterion -> SweepResults.of(trials, criterion).rows().stream()
                .map(row -> row.setting().get("gamma"))
                .toList();

        assertThat(order.apply(Criterion.RETURN)).containsExactly("d", "a", "c", "b");
        assertThat(order.apply(LEAST_COST)).containsExactly("b", "a", "c", "d");
        assertThat(order.apply(new Criterion(Optional.of("cost"), false))).containsExactly("c", "a", "b", "d");
        assertThat(SweepResults.of(trials, LEAST_COST).table())
                .contains("IQM of cost", "mean return", "it has no metric 'cost'");
    }

    @Test
    void aMetricThatNoTrialHasIsRefusedWithThoseThereAre() {
        assertThatThrownBy(() -> SweepResults.of(List.of(costing("a", 9, 5)), new Criterion(Optional.of("cots"), true)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("'cots'", "They have: <b>late, cost.");
    }

    @Test
    void aTieIsExplainedByWhatItsTrialsFound() {
        Map<String, ?> stuck = Map.of("findings", List.of(Map.of("id", "one_action", "headline", "One action.")));
        List<Trial> trials = List.of(
                trial("a", 1, 0, stuck), trial("b", 1, 0, stuck), trial("a", 2, 0, stuck), trial("b", 2, 5, Map.of()));

        assertThat(SweepResults.of(trials).findings())
                .containsExactly(
                        "3 of 4 trials scored exactly 0.000. In most of them: One action.",
                        "3 of 4 trials: One action.");
    }

    @Test
    void aKeyThatChangesNothingIsNamed() {
        Map<String, ?> same = Map.of("weights_sha256", "ab");

        assertThat(SweepResults.of(List.of(trial("a", 1, 3, same), trial("b", 1, 3, same)))
                        .findings())
                .singleElement()
                .asString()
                .contains("same weights with other values of gamma");
        assertThat(SweepResults.of(List.of(trial("a", 1, 3, same), trial("b", 1, 3, Map.of("weights_sha256", "cd"))))
                        .findings())
                .singleElement()
                .asString()
                .contains("No trial did better");
    }

    @Test
    void trialsThatDifferAndLearnNeedNoWord() {
        assertThat(SweepResults.of(List.of(costing("a", 9, 5), costing("b", 1, 3)))
                        .findings())
                .isEmpty();
    }

    @Test
    void chromiumShowsTheFindingsAndTheMetricsAsText() throws Exception {
        Trial lost = trial(
                "c",
                1,
                0,
                Map.of(
                        "metrics",
                        Map.of("cost", 9),
                        "findings",
                        List.of(Map.of("id", "x", "headline", "It is <i>lost."))));
        SweepResults.of(List.of(costing("a", 9, 5), lost), LEAST_COST).write(folder, "costs");

        assertThat(Chromium.content(folder.resolve("report.html"), folder))
                .contains(
                        "1 of 2 trials (with gamma = c): It is &lt;i&gt;lost.",
                        "of cost, lowest first",
                        "<th>&lt;b&gt;late</th>")
                .doesNotContain("undefined", "NaN");
    }
}
