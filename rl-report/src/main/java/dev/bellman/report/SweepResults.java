package dev.bellman.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The trials of a sweep, grouped by setting and ranked within each task. */
public final class SweepResults {
    /**
     * One setting with its trials.
     *
     * @param estimate over the mean returns of the trials that finished; empty if none did
     */
    public record Row(Map<String, String> setting, List<Trial> trials, Optional<Estimate> estimate) {
        public String task() {
            return trials.getFirst().task();
        }

        public int finished() {
            return (int) trials.stream()
                    .filter(trial -> trial.meanReturn().isPresent())
                    .count();
        }

        /** The estimate, if at least two trials finished: one score says nothing about the spread. */
        public Optional<Estimate> interval() {
            return estimate.filter(_ -> finished() > 1);
        }
    }

    // A setting that failed on some seeds cannot win on the others alone.
    private static final Comparator<Row> BEST_FIRST = Comparator.<Row, Boolean>comparing(
                    row -> row.finished() < row.trials().size())
            .thenComparingDouble(
                    row -> row.estimate().map(estimate -> 0 - estimate.iqm()).orElse(Double.POSITIVE_INFINITY));

    private final List<String> keys;
    private final List<Row> rows;

    private SweepResults(List<String> keys, List<Row> rows) {
        this.keys = keys;
        this.rows = rows;
    }

    public static SweepResults of(List<Trial> trials) {
        Map<Map<String, String>, List<Trial>> bySetting =
                trials.stream().collect(Collectors.groupingBy(Trial::setting, LinkedHashMap::new, Collectors.toList()));
        Map<String, Integer> taskOrder = new HashMap<>();
        // Tasks with no result come last.
        Stream.concat(trials.stream().filter(trial -> trial.meanReturn().isPresent()), trials.stream())
                .forEach(trial -> taskOrder.putIfAbsent(trial.task(), taskOrder.size()));
        return new SweepResults(
                bySetting.keySet().stream()
                        .flatMap(setting -> setting.keySet().stream())
                        .distinct()
                        .toList(),
                bySetting.values().stream()
                        .map(SweepResults::row)
                        .sorted(Comparator.<Row>comparingInt(row -> taskOrder.getOrDefault(row.task(), 0))
                                .thenComparing(BEST_FIRST))
                        .toList());
    }

    /** The swept keys. */
    List<String> keys() {
        return keys;
    }

    /** Task by task, the settings by falling interquartile mean, those whose trials all finished first. Equals keep their order. */
    public List<Row> rows() {
        return rows;
    }

    /** The rows of each task, by its name. */
    public Map<String, List<Row>> tasks() {
        return rows.stream().collect(Collectors.groupingBy(Row::task, LinkedHashMap::new, Collectors.toList()));
    }

    /** The first row of each task, but for tasks whose trials all failed. */
    public List<Row> best() {
        return tasks().values().stream()
                .map(List::getFirst)
                .filter(row -> row.estimate().isPresent())
                .toList();
    }

    /** The rows of each task as aligned text, then a line for each trial that failed. */
    public String table() {
        StringBuilder text = new StringBuilder();
        tasks().forEach((task, ranked) -> {
            List<List<String>> lines = new ArrayList<>();
            lines.add(Stream.concat(keys.stream(), Stream.of("finished", "IQM", "95% interval"))
                    .map(TextTable::oneLine)
                    .toList());
            ranked.forEach(row -> lines.add(cells(row)));
            text.append(text.isEmpty() ? "" : "\n").append(task.isEmpty() ? "" : "Task: " + TextTable.oneLine(task) + "\n");
            TextTable.lines(lines, keys.size())
                    .forEach(line -> text.append(line).append('\n'));
        });
        for (Row row : rows) {
            for (Trial trial : row.trials()) {
                trial.failure()
                        .ifPresent(reason -> text.append(
                                        TextTable.oneLine(trial.runFolder() + " (seed " + trial.seed() + ") failed: " + reason))
                                .append('\n'));
            }
        }
        return text.toString();
    }

    /** Writes {@code results.arrow}, {@code trials.arrow} and {@code report.html} into the sweep's folder. */
    public void write(Path sweepFolder, String title) {
        SweepTables.write(this, sweepFolder);
        Page.write(sweepFolder.resolve("report.html"), title, "sweep.js", SweepData.of(this, title));
    }

    private static Row row(List<Trial> trials) {
        double[] scores = trials.stream()
                .flatMapToDouble(trial -> trial.meanReturn().stream())
                .toArray();
        return new Row(
                trials.getFirst().setting(),
                List.copyOf(trials),
                scores.length == 0 ? Optional.empty() : Optional.of(Estimate.of(scores, Estimate.RESAMPLES)));
    }

    private List<String> cells(Row row) {
        List<String> cells = new ArrayList<>();
        keys.forEach(key -> cells.add(TextTable.oneLine(row.setting().getOrDefault(key, "-"))));
        cells.add(row.finished() + "/" + row.trials().size());
        cells.add(row.estimate().map(estimate -> number(estimate.iqm())).orElse("-"));
        cells.add(row.interval()
                .map(estimate -> number(estimate.low()) + " to " + number(estimate.high()))
                .orElse("-"));
        return cells;
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, Math.abs(value) < 1000 ? "%.4g" : "%.0f", value);
    }

    
}
