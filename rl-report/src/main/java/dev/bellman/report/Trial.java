package dev.bellman.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.store.Json;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * One run of a sweep, which has either a mean return or a reason for having none.
 *
 * @param setting the value of each swept key as text, in the order of the table's columns
 * @param task the name of its task, which is empty if the sweep has only one
 */
public record Trial(
        String task,
        Map<String, String> setting,
        long seed,
        Path runFolder,
        OptionalDouble meanReturn,
        Optional<String> failure,
        Details details) {
    /**
     * What else a trial's summary says.
     *
     * @param findings their headlines, by id
     * @param weights a hash of what it learned
     */
    public record Details(Map<String, Double> metrics, Map<String, String> findings, String weights) {
        static final Details NONE = new Details(Map.of(), Map.of(), "");

        static Details of(JsonNode summary) {
            Map<String, Double> metrics = new TreeMap<>();
            summary.path("metrics")
                    .properties()
                    .forEach(metric ->
                            metrics.put(metric.getKey(), metric.getValue().asDouble()));
            if (summary.has("exploitability")) {
                metrics.put("exploitability", summary.get("exploitability").asDouble());
            }
            Map<String, String> findings = new LinkedHashMap<>();
            summary.path("findings")
                    .forEach(finding -> findings.put(
                            finding.path("id").asText(),
                            finding.path("headline").asText()));
            if (!summary.has("mean_return") && summary.has("log")) {
                findings.put("estimated_return", "The return is an estimate from the log, not a measurement.");
            }
            return new Details(metrics, findings, summary.path("weights_sha256").asText());
        }

        OptionalDouble metric(String name) {
            Double value = metrics.get(name);
            return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
        }
    }

    public Trial {
        setting = Collections.unmodifiableMap(new LinkedHashMap<>(setting));
        if (meanReturn.isPresent() == failure.isPresent()) {
            throw new IllegalArgumentException("A trial has either a mean return or a failure");
        }
    }

    public static Trial finished(Map<String, String> setting, long seed, Path runFolder, double meanReturn) {
        return finished(setting, seed, runFolder, Json.object().put("mean_return", meanReturn));
    }

    /** {@code summary} is the run's {@code summary.json}. */
    public static Trial finished(Map<String, String> setting, long seed, Path runFolder, JsonNode summary) {
        JsonNode score = summary.has("mean_return") ? summary.get("mean_return") : summary.at("/log/estimated_return");
        if (score.isMissingNode() && summary.has("log")) {
            return failed(
                    setting, seed, runFolder, "it has neither an environment nor an estimated return to be ranked by");
        }
        double meanReturn = score.asDouble(Double.NaN);
        return Double.isFinite(meanReturn)
                ? new Trial(
                        "",
                        setting,
                        seed,
                        runFolder,
                        OptionalDouble.of(meanReturn),
                        Optional.empty(),
                        Details.of(summary))
                : failed(setting, seed, runFolder, "the mean return is " + meanReturn);
    }

    public Trial inTask(String name) {
        return new Trial(name, setting, seed, runFolder, meanReturn, failure, details);
    }

    public static Trial failed(Map<String, String> setting, long seed, Path runFolder, String reason) {
        return new Trial("", setting, seed, runFolder, OptionalDouble.empty(), Optional.of(reason), Details.NONE);
    }
}
