package dev.bellman.report;

import dev.bellman.api.Rng;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * The interquartile mean of some scores, with a 95% percentile bootstrap interval (Agarwal and others, "Deep reinforcement
 * learning at the edge of the statistical precipice", 2021).
 */
public record Estimate(double iqm, double low, double high) {
    static final int RESAMPLES = 10_000;

    private static final double TAIL = 0.025;
    private static final long SEED = 1;

    /** The estimate from at least one score. It depends on the scores alone, not on their order. */
    static Estimate of(double[] scores, int resamples) {
        double[] sorted = scores.clone();
        Arrays.sort(sorted);
        int[] counts = new int[sorted.length];
        Arrays.fill(counts, 1);
        double iqm = interquartileMean(sorted, counts);
        if (sorted[0] == sorted[sorted.length - 1]) {
            return new Estimate(sorted[0], sorted[0], sorted[0]);
        }
        Rng random = new Rng(SEED);
        double[] means = new double[resamples];
        for (int resample = 0; resample < resamples; resample++) {
            Arrays.fill(counts, 0);
            for (int draw = 0; draw < counts.length; draw++) {
                counts[random.nextInt(counts.length)]++;
            }
            means[resample] = interquartileMean(sorted, counts);
        }
        Arrays.sort(means);
        return new Estimate(iqm, quantile(means, TAIL), quantile(means, 1 - TAIL));
    }

    /** The interquartile mean alone, if there are any scores. */
    static Optional<Double> iqm(DoubleStream scores) {
        double[] sorted = scores.sorted().toArray();
        int[] counts = new int[sorted.length];
        Arrays.fill(counts, 1);
        return sorted.length == 0 ? Optional.empty() : Optional.of(interquartileMean(sorted, counts));
    }

    /** The mean of a sample that holds each score {@code counts} times, without a quarter, rounded down, at each end. */
    private static double interquartileMean(double[] sorted, int[] counts) {
        int from = sorted.length / 4;
        int to = sorted.length - from;
        double sum = 0;
        int rank = 0;
        for (int i = 0; i < sorted.length; i++) {
            sum += sorted[i] * Math.max(0, Math.min(to, rank + counts[i]) - Math.max(from, rank));
            rank += counts[i];
        }
        return sum / (to - from);
    }

    private static double quantile(double[] sorted, double share) {
        double position = share * (sorted.length - 1);
        int below = (int) position;
        return sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
    }
}
