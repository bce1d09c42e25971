package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.event.Episode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Asks an environment for its own figures of an episode that has ended. */
public final class EpisodeMetrics {
    /** Over all episodes. Each name takes a chart, and room for every episode of an evaluation. */
    private static final int MOST_NAMES = 200;

    private EpisodeMetrics() {}

    /** The episode with a copy of its finite figures, in the order of their names. */
    static Episode addTo(Episode episode, VectorEnvironment<?, ?> environment, VectorRunner.Episodes source) {
        try {
            Map<String, Double> given = Objects.requireNonNull(environment.metrics(episode.copy()), "it returned null");
            if (given.isEmpty()) {
                return episode;
            }
            return new Episode(
                    episode.steps(),
                    episode.copy(),
                    episode.score(),
                    episode.length(),
                    episode.truncated(),
                    finite(given));
        } catch (Throwable e) {
            throw source.failure("to give the metrics " + source.place(episode.copy()), e);
        }
    }

    /** A copy of the figures that are finite, in the order of their names. */
    public static Map<String, Double> finite(Map<String, Double> given) {
        if (given.isEmpty()) {
            return Map.of();
        }
        Map<String, Double> finite = new TreeMap<>();
        given.forEach((name, value) -> {
            if (name == null || name.isBlank()) {
                throw new BellmanException("a metric has no name");
            }
            if (value != null && Double.isFinite(value)) {
                finite.put(name, value);
            }
        });
        return Collections.unmodifiableMap(finite);
    }

    /** Room for a further metric beside {@code known} others, with no value in it yet. */
    static double[] newColumn(String name, int known, int episodes) {
        if (known >= MOST_NAMES) {
            throw new BellmanException("The environment has over " + MOST_NAMES + " metrics, among them '" + name
                    + "'. Their names should be the same in every episode.");
        }
        double[] values = new double[episodes];
        Arrays.fill(values, Double.NaN);
        return values;
    }

    /** The mean of each column over the episodes that have a value. */
    static Map<String, Double> means(Map<String, double[]> columns) {
        Map<String, Double> means = new TreeMap<>();
        columns.forEach((name, values) ->
                Arrays.stream(values).filter(Double::isFinite).average().ifPresent(mean -> means.put(name, mean)));
        return Collections.unmodifiableMap(means);
    }
}
