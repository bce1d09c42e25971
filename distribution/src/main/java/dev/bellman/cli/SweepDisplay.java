package dev.bellman.cli;

import dev.bellman.report.SweepResults;
import dev.bellman.report.Trial;
import dev.bellman.sweep.Observer;
import dev.bellman.sweep.Sweep;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shows a sweep's progress on standard error, and prints its results. */
final class SweepDisplay implements Observer, AutoCloseable {
    private final Output output;
    private final Sweep sweep;
    private final BooleanSupplier interrupted;
    private @Nullable ProgressDisplay display;

    SweepDisplay(Output output, Sweep sweep, BooleanSupplier interrupted) {
        this.output = output;
        this.sweep = sweep;
        this.interrupted = interrupted;
    }

    static void print(Output output, Sweep sweep, SweepResults results) {
        Path report = sweep.folder().resolve("report.html");
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("sweep", sweep.folder().toString());
        data.put("report", report.toString());
        List<List<String>> files = new ArrayList<>(List.of(List.of("Report", report.toString())));
        List<Map<String, String>> tasks = new ArrayList<>();
        for (SweepResults.Row row : results.best()) {
            String best = sweep.bestConfiguration(row.task()).toString();
            files.add(List.of(row.task().isEmpty() ? "Best settings" : "Best for " + row.task(), best));
            if (row.task().isEmpty()) {
                data.put("best", best);
            } else {
                tasks.add(new TreeMap<>(Map.of("task", row.task(), "best", best)));
                data.put("tasks", tasks);
            }
        }
        results.criterion()
                .metric()
                .ifPresent(name -> data.put(results.criterion().minimize() ? "minimize" : "maximize", name));
        data.put("findings", results.findings());
        data.put("settings", results.rows().stream().map(SweepDisplay::plain).toList());
        if (results.rows().stream()
                .anyMatch(row -> row.finished() < row.trials().size())) {
            output.notice("Some trials failed. --retry-failed runs them again.");
        }
        output.result(
                data,
                () -> results.table()
                        + AssessmentText.findings(results.findings())
                        + System.lineSeparator()
                        + Output.table("", files));
    }

    @Override
    public void progress(int settled) {
        if (display == null) {
            output.notice(String.format(
                    Locale.ROOT,
                    "Running %,d of %,d trials, in %s",
                    sweep.size() - settled,
                    sweep.size(),
                    sweep.folder()));
            display = new ProgressDisplay(output.err(), "trials", settled, sweep.size());
        } else {
            display.show(settled, "");
        }
    }

    @Override
    public void notice(String message) {
        Objects.requireNonNull(display).say(message);
    }

    @Override
    public boolean interrupted() {
        return interrupted.getAsBoolean();
    }

    @Override
    public void close() {
        if (display != null) {
            display.close();
        }
    }

    private static Map<String, Object> plain(SweepResults.Row row) {
        Map<String, Object> plain = new LinkedHashMap<>();
        if (!row.task().isEmpty()) {
            plain.put("task", row.task());
        }
        plain.put("setting", row.setting());
        row.estimate().ifPresent(estimate -> plain.put("iqm", estimate.iqm()));
        row.interval().ifPresent(estimate -> plain.put("interval", List.of(estimate.low(), estimate.high())));
        plain.put("trials", row.trials().stream().map(SweepDisplay::plain).toList());
        return plain;
    }

    private static Map<String, Object> plain(Trial trial) {
        Map<String, Object> plain = new LinkedHashMap<>();
        plain.put("seed", trial.seed());
        plain.put("run", trial.runFolder().toString());
        trial.meanReturn().ifPresent(mean -> plain.put("mean_return", mean));
        if (!trial.details().metrics().isEmpty()) {
            plain.put("metrics", trial.details().metrics());
        }
        plain.put("findings", trial.details().findings().keySet());
        trial.failure().ifPresent(reason -> plain.put("failure", reason));
        return plain;
    }
}
