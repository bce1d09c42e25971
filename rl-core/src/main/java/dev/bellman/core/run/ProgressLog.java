package dev.bellman.core.run;

import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.store.log.RunLog;
import java.util.function.LongSupplier;

/** Writes episodes and progress to a run's logs. */
final class ProgressLog implements Listener {
    private static final double MOST_SECONDS_BETWEEN_METRICS = 10;
    private static final double METRICS_PER_ELAPSED_TIME = 100;

    private final RunLog log;
    private final LongSupplier lastStep;
    private double nextMetricsSeconds;

    ProgressLog(RunLog log, LongSupplier lastStep) {
        this.log = log;
        this.lastStep = lastStep;
    }

    @Override
    public void episode(Episode episode) {
        log.episode(episode.steps(), episode.copy(), episode.score(), episode.length(), episode.truncated());
    }

    /** Logs often at first and less often later, so that runs of seconds and of days both get a few hundred points or more. */
    @Override
    public void progress(Progress progress) {
        double seconds = progress.seconds();
        if (seconds >= nextMetricsSeconds || progress.steps() >= lastStep.getAsLong()) {
            log.metrics(progress.steps(), seconds, progress.metrics());
            nextMetricsSeconds = seconds + Math.min(seconds / METRICS_PER_ELAPSED_TIME, MOST_SECONDS_BETWEEN_METRICS);
        }
    }
}
