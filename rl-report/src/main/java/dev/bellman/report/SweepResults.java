package dev.bellman.report;

import dev.bellman.api.InvalidInputException;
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
     * @param estimate over the criterion's scores of the trials that finished; empty if none did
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

        /** The interquartile mean of another figure than the one that ranks. */
        Optional<Double> iqm(Criterion figure) {
            return Estimate.iqm(trials.stream().flatMapToDouble(trial -> figure.score(trial).stream()));
        }

        /** The estimate, if at least two trials finished: one score says nothing about the spread. */
        public Optional<Estimate> interval() {
            return estimate.filter(_ -> finished() > 1);
        }
    }

    /** The figures that a table shows beside the one that ranks. */
    private static final int MOST_OTHER_FIGURES = 5;

    private final Criterion criterion;

    private final List<String> keys;
    private final List<Row> rows;

    private SweepResults(Criterion criterion, List<String> keys, List<Row> rows) {
        this.criterion = criterion;
        this.keys = keys;
        this.rows = rows;
    }

    public static SweepResults of(List<Trial> trials) {
        return of(trials, Criterion.RETURN);
    }

    /** A trial that lacks the criterion's metric counts as failed. Throws {@link InvalidInputException} if all that finished do. */
    public static SweepResults of(List<Trial> given, Criterion criterion) {
        List<Trial> trials = given.stream()
                .map(trial ->
                        trial.failure().isPresent() || criterion.score(trial).isPresent()
                                ? trial
                                : Trial.failed(
                                                trial.setting(),
                                                trial.seed(),
                                                trial.runFolder(),
                                                "it has no metric '" + criterion.name() + "'")
                                        .inTask(trial.task()))
                .toList();
        if (trials.stream().allMatch(trial -> trial.failure().isPresent()) && !trials.equals(given)) {
            List<String> names = metrics(given.stream());
            throw new InvalidInputException("No trial has a metric '" + criterion.name() + "' to rank by. "
                    + (names.isEmpty() ? "They have none." : "They have: " + String.join(", ", names) + ".")
                    + " Correct the sweep's file and run it again; the trials are kept.");
        }
        // A setting that failed on some seeds cannot win on the others alone.
        Comparator<Row> bestFirst = Comparator.<Row, Boolean>comparing(
                        row -> row.finished() < row.trials().size())
                .thenComparingDouble(row -> row.estimate()
                        .map(estimate -> criterion.order(estimate.iqm()))
                        .orElse(Double.POSITIVE_INFINITY));
        Map<Map<String, String>, List<Trial>> bySetting =
                trials.stream().collect(Collectors.groupingBy(Trial::setting, LinkedHashMap::new, Collectors.toList()));
        Map<String, Integer> taskOrder = new HashMap<>();
        // Tasks with no result come last.
        Stream.concat(trials.stream().filter(trial -> trial.meanReturn().isPresent()), trials.stream())
                .forEach(trial -> taskOrder.putIfAbsent(trial.task(), taskOrder.size()));
        return new SweepResults(
                criterion,
                bySetting.keySet().stream()
                        .flatMap(setting -> setting.keySet().stream())
                        .distinct()
                        .toList(),
                bySetting.values().stream()
                        .map(setting -> row(setting, criterion))
                        .sorted(Comparator.<Row>comparingInt(row -> taskOrder.getOrDefault(row.task(), 0))
                                .thenComparing(bestFirst))
                        .toList());
    }

    public Criterion criterion() {
        return criterion;
    }

    /** Why trials tie or fail to learn, in sentences that name their task if there are several. */
    public List<String> findings() {
        return tasks().entrySet().stream()
                .flatMap(task -> SweepFindings.of(task.getValue(), criterion).stream()
                        .map(text -> task.getKey().isEmpty() ? text : task.getKey() + ": " + text))
                .toList();
    }

    /** The names of the environments' own metrics. */
    List<String> metrics() {
        return metrics(rows.stream().flatMap(row -> row.trials().stream()));
    }

    /** The mean return and the first few metrics, but for the one that ranks. */
    List<Criterion> otherFigures() {
        return Stream.concat(
                        Stream.of(Criterion.RETURN),
                        metrics().stream().map(name -> new Criterion(Optional.of(name), false)))
                .filter(figure -> !figure.metric().equals(criterion.metric()))
                .limit(MOST_OTHER_FIGURES)
                .toList();
    }

    /** The swept keys. */
    List<String> keys() {
        return keys;
    }

    /** Task by task, the settings from the best interquartile mean on, those whose trials all finished first. Equals keep their order. */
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
        List<Criterion> others = otherFigures();
        tasks().forEach((task, ranked) -> {
            List<List<String>> lines = new ArrayList<>();
            List<String> head = new ArrayList<>(keys);
            head.addAll(List.of(
                    "finished", criterion.metric().map(name -> "IQM of " + name).orElse("IQM"), "95% interval"));
            others.forEach(figure -> head.add(figure.name()));
            lines.add(head.stream().map(TextTable::oneLine).toList());
            ranked.forEach(row -> lines.add(cells(row, others)));
            text.append(text.isEmpty() ? "" : "\n")
                    .append(task.isEmpty() ? "" : "Task: " + TextTable.oneLine(task) + "\n");
            TextTable.lines(lines, keys.size())
                    .forEach(line -> text.append(line).append('\n'));
        });
        for (Row row : rows) {
            for (Trial trial : row.trials()) {
                trial.failure()
                        .ifPresent(reason -> text.append(TextTable.oneLine(
                                        trial.runFolder() + " (seed " + trial.seed() + ") failed: " + reason))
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

    private static List<String> metrics(Stream<Trial> trials) {
        return trials.flatMap(trial -> trial.details().metrics().keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private static Row row(List<Trial> trials, Criterion criterion) {
        double[] scores = trials.stream()
                .flatMapToDouble(trial -> criterion.score(trial).stream())
                .toArray();
        return new Row(
                trials.getFirst().setting(),
                List.copyOf(trials),
                scores.length == 0 ? Optional.empty() : Optional.of(Estimate.of(scores, Estimate.RESAMPLES)));
    }

    private List<String> cells(Row row, List<Criterion> others) {
        List<String> cells = new ArrayList<>();
        keys.forEach(key -> cells.add(TextTable.oneLine(row.setting().getOrDefault(key, "-"))));
        cells.add(row.finished() + "/" + row.trials().size());
        cells.add(row.estimate().map(estimate -> number(estimate.iqm())).orElse("-"));
        cells.add(row.interval()
                .map(estimate -> number(estimate.low()) + " to " + number(estimate.high()))
                .orElse("-"));
        others.forEach(
                figure -> cells.add(row.iqm(figure).map(SweepResults::number).orElse("-")));
        return cells;
    }

    static String number(double value) {
        return String.format(Locale.ROOT, Math.abs(value) < 1000 ? "%.4g" : "%.0f", value);
    }
}
