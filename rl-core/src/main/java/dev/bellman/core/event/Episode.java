package dev.bellman.core.event;

import java.util.Map;

/**
 * A whole episode, as the environment scored it.
 *
 * @param steps the run's agent steps when it ended
 * @param copy the environment copy that played it
 * @param score its return: the plain sum of its rewards, before any preprocessing
 * @param truncated whether it was cut short rather than ended by the task
 * @param metrics the environment's own figures, those that are finite
 */
public record Episode(long steps, int copy, double score, int length, boolean truncated, Map<String, Double> metrics) {
    public Episode(long steps, int copy, double score, int length, boolean truncated) {
        this(steps, copy, score, length, truncated, Map.of());
    }
}
