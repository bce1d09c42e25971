package dev.bellman.report;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a sweep ranks by.
 *
 * @param metric one of the environment's own, or empty for the mean return
 */
public record Criterion(Optional<String> metric, boolean minimize) {
    public static final Criterion RETURN = new Criterion(Optional.empty(), false);

    /** Empty if the trial failed, or lacks the metric. */
    public OptionalDouble score(Trial trial) {
        return metric.map(name -> trial.details().metric(name)).orElse(trial.meanReturn());
    }

    public String name() {
        return metric.orElse("mean return");
    }

    /** A key by which better scores sort first. */
    double order(double score) {
        return minimize ? 0 + score : 0 - score;
    }
}
