package dev.bellman.core.loop;

import com.google.common.math.Stats;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Difference;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Collects an evaluation's episodes from any thread. Scores keep their episodes' order, so their sum never varies. */
public final class EvaluationStatistics {
    private final Map<String, double[]> metrics = new ConcurrentHashMap<>();
    private final double[] scores;
    private final LongAdder episodes = new LongAdder();
    private final LongAdder steps = new LongAdder();
    private final LongAdder truncated = new LongAdder();

    private final Optional<StepStatistics> stepStatistics;

    EvaluationStatistics(int mostEpisodes, Optional<StepStatistics> stepStatistics) {
        scores = new double[mostEpisodes];
        this.stepStatistics = stepStatistics;
    }

    /** Present for the episodes that measure a result. */
    Optional<StepStatistics> stepStatistics() {
        return stepStatistics;
    }

    void add(int number, Episode episode) {
        scores[number] = episode.score();
        episode.metrics()
                .forEach(
                        (name, value) -> metrics.computeIfAbsent(
                                        name, _ -> EpisodeMetrics.newColumn(name, metrics.size(), scores.length))[
                                number] = value);
        episodes.increment();
        steps.add(episode.length());
        truncated.add(episode.truncated() ? 1 : 0);
    }

    int episodes() {
        return episodes.intValue();
    }

    long steps() {
        return steps.sum();
    }

    public Evaluation summarize() {
        int count = episodes();
        double mean = Arrays.stream(scores, 0, count).average().orElseThrow();
        double variance = Arrays.stream(scores, 0, count)
                .map(score -> (score - mean) * (score - mean))
                .average()
                .orElseThrow();
        return new Evaluation(
                count,
                mean,
                Math.sqrt(variance),
                steps.doubleValue() / count,
                truncated.intValue(),
                EpisodeMetrics.means(metrics));
    }

    /** The score of a baseline that played the first of these episodes. */
    BaselineScore against(EvaluationStatistics baseline) {
        Map<String, Difference> differences = new TreeMap<>();
        baseline.metrics.forEach(
                (name, theirs) -> difference(metrics.getOrDefault(name, new double[0]), theirs, baseline.episodes())
                        .ifPresent(difference -> differences.put(name, difference)));
        return new BaselineScore(
                baseline.summarize(),
                difference(scores, baseline.scores, baseline.episodes()).orElseThrow(),
                Collections.unmodifiableMap(differences));
    }

    private static Optional<Difference> difference(double[] ours, double[] theirs, int episodes) {
        Stats pairs = Stats.of(IntStream.range(0, Math.min(episodes, ours.length))
                .mapToDouble(i -> ours[i] - theirs[i])
                .filter(Double::isFinite));
        if (pairs.count() == 0) {
            return Optional.empty();
        }
        double margin = pairs.count() == 1
                ? Double.POSITIVE_INFINITY
                : studentQuantile(pairs.count() - 1)
                        * pairs.sampleStandardDeviation()
                        / Math.sqrt((double) pairs.count());
        return Optional.of(new Difference(pairs.mean(), pairs.mean() - margin, pairs.mean() + margin));
    }

    /** The 97.5% quantile of Student's t, to 0.1%: the series of Abramowitz and Stegun, 26.7.5, where it is that close. */
    private static double studentQuantile(long freedom) {
        if (freedom <= 3) {
            return freedom == 1 ? 12.706 : freedom == 2 ? 4.303 : 3.182;
        }
        double x = 1.0 / freedom;
        return 1.95996 + x * (2.37227 + x * (2.82250 + x * (2.55585 + x * 1.58953)));
    }

    /** A paired t-test on the episodes that both played from the same seeds, one-sided at about 2% or less. */
    boolean clearlyBeats(EvaluationStatistics other) {
        int pairs = Math.min(episodes(), other.episodes());
        if (pairs < 2) {
            return false;
        }
        Stats gains = Stats.of(IntStream.range(0, pairs).mapToDouble(i -> scores[i] - other.scores[i]));
        double criticalValue = 2 + 10.0 / (pairs - 1);
        return gains.mean() > criticalValue * gains.sampleStandardDeviation() / Math.sqrt(pairs);
    }
}
