package dev.bellman.learning;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The results of one pipeline on several seeds, none of which any setting was tuned on. */
record Seeds(List<Double> returns) {
    private static final long FIRST = 1001;

    /** Trains, and prints a row for the tables of {@code docs/algorithms.md}. */
    static Seeds train(String title, Pipeline<?, ?> pipeline, int count) {
        List<Double> returns = new ArrayList<>();
        List<Double> steps = new ArrayList<>();
        for (long seed = FIRST; seed < FIRST + count; seed++) {
            Result<?, ?> result = pipeline.set("threads", 1).seed(seed).train();
            returns.add(result.meanReturn());
            steps.add((double) result.progress().steps());
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.4g | %.4g | %,.0f | %,.0f |%n",
                title,
                count,
                median(returns),
                Collections.min(returns),
                median(steps),
                Collections.max(steps));
        return new Seeds(returns);
    }

    long reaching(double mark) {
        return returns.stream().filter(mean -> mean >= mark).count();
    }

    double medianReturn() {
        return median(returns);
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
