package dev.bellman.core.loop;

import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** Collects an evaluation's episodes from any thread. Scores keep their episodes' order, so their sum never varies. */
final class Scoreboard {
    private final double[] scores;
    private final LongAdder steps = new LongAdder();
    private final LongAdder truncated = new LongAdder();

    Scoreboard(int episodes) {
        scores = new double[episodes];
    }

    void add(int number, Episode episode) {
        scores[number] = episode.score();
        steps.add(episode.length());
        truncated.add(episode.truncated() ? 1 : 0);
    }

    Evaluation summarize() {
        double mean = Arrays.stream(scores).average().orElseThrow();
        double variance = Arrays.stream(scores)
                .map(score -> (score - mean) * (score - mean))
                .average()
                .orElseThrow();
        return new Evaluation(
                scores.length, mean, Math.sqrt(variance), steps.doubleValue() / scores.length, truncated.intValue());
    }
}
