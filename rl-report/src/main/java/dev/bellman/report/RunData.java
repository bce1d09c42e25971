package dev.bellman.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.bellman.store.Json;
import dev.bellman.store.RunFolder;
import dev.bellman.store.log.Episodes;
import dev.bellman.store.log.Metrics;
import dev.bellman.store.yaml.YamlText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a report shows of one run, as JSON of a size that does not depend on the run's length. */
final class RunData {
    private static final int EPISODE_POINTS = 8192;
    private static final int METRIC_POINTS = 1024;
    private static final int LEAST_POINTS = 64;
    private static final int MOST_TAGS = 48;
    private static final int MOST_CHARACTERS = 300;

    /** The parts of a summary that have their own place on the page. */
    private static final List<String> ASSESSMENT = List.of("metrics", "baselines", "findings", "actions");

    private RunData() {}

    /** {@code runs} is the number of runs that share the page. */
    static ObjectNode of(RunFolder run, String name, int runs) {
        ObjectNode data = Json.object().put("name", name);
        flatten(
                "",
                Json.tree(Objects.requireNonNullElse(YamlText.read(run.config()).plain(), Map.of())),
                data.putObject("settings"));
        run.readSummary().map(ObjectNode.class::cast).ifPresent(summary -> {
            ASSESSMENT.forEach(key -> data.withObjectProperty("assessment").set(key, summary.remove(key)));
            flatten("", summary.put("run", name), data.putObject("summary"));
        });
        episodes(run.path(), Math.max(LEAST_POINTS, EPISODE_POINTS / runs), data.putObject("episodes"));
        metrics(run.path(), Math.max(LEAST_POINTS, METRIC_POINTS / runs), data.putObject("metrics"));
        return data;
    }

    private static void episodes(Path run, int points, ObjectNode out) {
        Series returns = new Series(points);
        Series means100 = new Series(points);
        Series means500 = new Series(points);
        RunningMean last100 = new RunningMean(100);
        RunningMean last500 = new RunningMean(500);
        long[] count = {0};
        Episodes.read(run, (step, _, episodeReturn, _, _) -> {
            returns.add(step, episodeReturn);
            means100.add(step, last100.add(episodeReturn));
            means500.add(step, last500.add(episodeReturn));
            count[0]++;
        });
        out.put("count", count[0]).put("perPoint", returns.perPoint());
        returns.writeSteps(out.putArray("steps"));
        returns.writeRange(out.putArray("low"), out.putArray("high"));
        means100.writeMeans(out.putArray("mean100"));
        means500.writeMeans(out.putArray("mean500"));
    }

    private static void metrics(Path run, int points, ObjectNode out) {
        Map<String, Series> byTag = new TreeMap<>();
        Metrics.read(run, (step, _, tag, value) -> {
            // The environment's own metrics, which are logged first, leave room for the algorithm's.
            int most = tag.matches("(eval_)?metrics/.*") ? MOST_TAGS : MOST_TAGS + 24;
            if (byTag.containsKey(tag) || byTag.size() < most) {
                byTag.computeIfAbsent(tag, _ -> new Series(points)).add(step, value);
            }
        });
        byTag.forEach((tag, series) -> {
            ObjectNode curve = out.putObject(tag);
            series.writeSteps(curve.putArray("steps"));
            series.writeMeans(curve.putArray("values"));
        });
    }

    /** Lists the leaves under dotted keys. Numbers that a browser would round, such as seeds, become text. */
    private static void flatten(String key, JsonNode node, ObjectNode out) {
        if (node.isObject()) {
            node.properties()
                    .forEach(entry -> flatten(
                            key.isEmpty() ? entry.getKey() : key + "." + entry.getKey(), entry.getValue(), out));
        } else if (node.isNumber() && Math.abs(node.doubleValue()) < 0x1p53) {
            out.set(key, node);
        } else if (!node.isNull()) {
            out.put(key, Ascii.truncate(text(node), MOST_CHARACTERS, "…"));
        }
    }

    private static String text(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream().map(RunData::text).collect(Collectors.joining(", ", "[", "]"));
        }
        if (node.isObject()) {
            return node.propertyStream()
                    .map(entry -> entry.getKey() + ": " + text(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return LocalPaths.shorten(node.asText());
    }
}
