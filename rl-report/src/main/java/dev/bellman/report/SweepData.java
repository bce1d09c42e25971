package dev.bellman.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.report.SweepResults.Row;
import dev.bellman.store.Json;
import dev.bellman.store.log.Episodes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the report of a sweep shows, as JSON. */
final class SweepData {
    private static final int SETTINGS_WITH_CURVES = 200;
    private static final int CURVE_POINTS = 80;
    private static final int TRIAL_POINTS = 512;
    private static final int CURVE_RESAMPLES = 400;

    private SweepData() {}

    static ObjectNode of(SweepResults results, String title) {
        ObjectNode data = Json.object().put("title", title);
        results.keys().forEach(data.putArray("keys")::add);
        data.put("metric", results.criterion().metric().orElse(null))
                .put("minimize", results.criterion().minimize());
        results.findings().stream().map(LocalPaths::shorten).forEach(data.putArray("findings")::add);
        List<Criterion> others = results.otherFigures();
        others.stream().map(Criterion::name).forEach(data.putArray("others")::add);
        ArrayNode rows = data.putArray("rows");
        Map<String, List<Row>> tasks = results.tasks();
        int curvesPerTask = Math.max(1, SETTINGS_WITH_CURVES / tasks.size());
        int group = -1;
        int rank = 0;
        int curves = 0;
        for (Row row : results.rows()) {
            if (row.equals(tasks.getOrDefault(row.task(), List.of()).getFirst())) {
                group++;
                rank = 0;
            }
            ObjectNode out = rows.addObject().put("group", group).put("task", LocalPaths.shorten(row.task()));
            ArrayNode values = out.putArray("values");
            results.keys()
                    .forEach(key -> values.add(LocalPaths.shorten(row.setting().getOrDefault(key, ""))));
            row.estimate().ifPresent(estimate -> out.put("iqm", estimate.iqm()));
            row.interval().ifPresent(estimate -> out.put("low", estimate.low()).put("high", estimate.high()));
            ArrayNode figures = out.putArray("others");
            others.forEach(figure -> figures.add(row.iqm(figure).orElse(null)));
            ArrayNode trials = out.putArray("trials");
            for (Trial trial : row.trials()) {
                ObjectNode entry = trials.addObject().put("seed", Long.toString(trial.seed()));
                results.criterion().score(trial).ifPresent(score -> entry.put("score", score));
                trial.failure()
                        .ifPresent(reason -> entry.put("failure", LocalPaths.shorten(reason))
                                .put("run", runName(trial.runFolder())));
            }
            if (rank++ < curvesPerTask && curves++ < SETTINGS_WITH_CURVES) {
                curve(row, out.putObject("curve"));
            }
        }
        return data;
    }

    /** The run's folder within the sweep's. */
    private static String runName(Path run) {
        return run.subpath(Math.max(0, run.getNameCount() - 3), run.getNameCount())
                .toString();
    }

    /** The estimate of the running mean at even steps. A trial that stopped early keeps its last value. */
    private static void curve(Row row, ObjectNode out) {
        List<Series> curves = row.trials().stream()
                .filter(trial -> trial.meanReturn().isPresent())
                .map(trial -> runningMean(trial.runFolder()))
                .filter(series -> series.size() > 0)
                .toList();
        ArrayNode steps = out.putArray("steps");
        ArrayNode iqm = out.putArray("iqm");
        ArrayNode low = out.putArray("low");
        ArrayNode high = out.putArray("high");
        long first = curves.stream().mapToLong(series -> series.step(0)).max().orElse(0);
        long last = curves.stream()
                .mapToLong(series -> series.step(series.size() - 1))
                .max()
                .orElse(-1);
        long points = Math.min(CURVE_POINTS, last - first + 1);
        int[] positions = new int[curves.size()];
        double[] scores = new double[curves.size()];
        for (int point = 0; point < points; point++) {
            long step = first + (last - first) * point / Math.max(1, points - 1);
            for (int i = 0; i < scores.length; i++) {
                Series series = curves.get(i);
                while (positions[i] + 1 < series.size() && series.step(positions[i] + 1) <= step) {
                    positions[i]++;
                }
                scores[i] = series.mean(positions[i]);
            }
            Estimate estimate = Estimate.of(scores, CURVE_RESAMPLES);
            steps.add(step);
            Page.plot(iqm, estimate.iqm());
            Page.plot(low, estimate.low());
            Page.plot(high, estimate.high());
        }
    }

    private static Series runningMean(Path run) {
        Series series = new Series(TRIAL_POINTS);
        RunningMean mean = new RunningMean(100);
        try {
            Episodes.read(run, (step, _, episodeReturn, _, _) -> series.add(step, mean.add(episodeReturn)));
            return series;
        } catch (InvalidInputException _) {
            // A trial whose log was deleted still has its score in the table.
            return new Series(0);
        }
    }
}
