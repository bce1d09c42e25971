package dev.bellman.core.event;

import java.util.Map;

/**
 * How a policy did over some episodes.
 *
 * @param stdReturn the standard deviation of the returns themselves, not the error of their mean
 * @param truncated how many episodes were cut short, by the step limit or by the environment
 * @param metrics the mean of each of the environment's own figures
 */
public record Evaluation(
        int episodes,
        double meanReturn,
        double stdReturn,
        double meanLength,
        int truncated,
        Map<String, Double> metrics) {
    public Evaluation(int episodes, double meanReturn, double stdReturn, double meanLength, int truncated) {
        this(episodes, meanReturn, stdReturn, meanLength, truncated, Map.of());
    }
    /** The standard error of the mean return. */
    public double standardError() {
        return episodes > 1 ? stdReturn / Math.sqrt(episodes - 1) : 0;
    }
}
