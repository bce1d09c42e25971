package dev.bellman.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.core.settings.Numerals;
import dev.bellman.report.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The environment's own metrics, the baselines and the findings of a result, for people. */
final class AssessmentText {
    private AssessmentText() {}

    /** Parts that each follow an empty line. */
    static String of(JsonNode figures) {
        return comparison(figures)
                + findings(figures.path("findings")
                        .valueStream()
                        .map(finding -> finding.path("headline").asText() + " "
                                + finding.path("detail").asText())
                        .toList());
    }

    static String findings(List<String> sentences) {
        return sentences.isEmpty()
                ? ""
                : sentences.stream()
                        .map(text -> "- " + TextTable.oneLine(text) + System.lineSeparator())
                        .collect(Collectors.joining("", System.lineSeparator(), ""));
    }

    /** A row for the policy and for each baseline, with a column for each metric. */
    private static String comparison(JsonNode figures) {
        List<String> metrics =
                figures.path("metrics").propertyStream().map(Map.Entry::getKey).toList();
        JsonNode baselines = figures.path("baselines");
        if (metrics.isEmpty() && baselines.isEmpty()) {
            return "";
        }
        List<String> head = new ArrayList<>(List.of("", "Episodes", "Return"));
        metrics.forEach(name -> head.add(TextTable.oneLine(name)));
        head.add(baselines.isEmpty() ? "" : "The policy's gain (95% interval)");
        List<List<String>> rows =
                new ArrayList<>(List.of(head, row(figures.path("baseline").asText("Policy"), figures, metrics)));
        baselines.properties().forEach(baseline -> rows.add(row(baseline.getKey(), baseline.getValue(), metrics)));
        return System.lineSeparator() + Output.table("", rows);
    }

    private static List<String> row(String name, JsonNode score, List<String> metrics) {
        List<String> row = new ArrayList<>(
                List.of(TextTable.oneLine(name), number(score.path("episodes")), number(score.path("mean_return"))));
        metrics.forEach(metric -> row.add(number(score.path("metrics").path(metric))));
        JsonNode gain = score.path("gain");
        if (gain.has("mean")) {
            row.add(number(gain.path("mean"))
                    + (gain.has("low")
                            ? " (" + number(gain.path("low")) + " to " + number(gain.path("high")) + ")"
                            : ""));
        }
        return row;
    }

    private static String number(JsonNode value) {
        return value.isNumber() ? Numerals.brief(value.asDouble()) : "-";
    }
}
