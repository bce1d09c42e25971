package dev.bellman.core.loop;

import com.google.common.math.Stats;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Collects an evaluation's episodes from any thread. Scores keep their episodes' order, so their sum never varies. */
final class EvaluationStatistics {
    private final double[] scores;
    private final LongAdder episodes = new LongAdder();
    private final LongAdder steps = new LongAdder();
    private final LongAdder truncated = new LongAdder();

    EvaluationStatistics(int mostEpisodes) {
        scores = new double[mostEpisodes];
    }

    void add(int number, Episode episode) {
        scores[number] = episode.score();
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

    Evaluation summarize() {
        int count = episodes();
        double mean = Arrays.stream(scores, 0, count).average().orElseThrow();
        double variance = Arrays.stream(scores, 0, count)
                .map(score -> (score - mean) * (score - mean))
                .average()
                .orElseThrow();
        return new Evaluation(count, mean, Math.sqrt(variance), steps.doubleValue() / count, truncated.intValue());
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
