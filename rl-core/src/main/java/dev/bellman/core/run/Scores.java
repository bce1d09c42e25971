package dev.bellman.core.run;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Difference;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.game.GameFigures;
import dev.bellman.core.loop.Assessment;
import dev.bellman.core.loop.Histogram;
import dev.bellman.core.policy.Model;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** An assessment as plain data, as {@code summary.json} and {@code rl eval} give it. */
final class Scores {
    private Scores() {}

    /** The figures by key, with how they compare to the pass mark and to human play where those are known. */
    static Map<String, Object> of(Configuration configuration, Model model, Assessment assessment) {
        Evaluation evaluation = assessment.evaluation();
        Map<String, Object> scores = new LinkedHashMap<>();
        configuration
                .evalEnvironment()
                .ifPresent(other -> scores.put("eval_environment", other.description(configuration.environmentSpec())));
        if (evaluation.episodes() > 0) {
            scores.putAll(plain(evaluation));
        }
        scores.putAll(GameFigures.of(configuration, model, evaluation));
        if (model.isStochastic()) {
            scores.put("samples", model.samples());
        }
        configuration.passMark().stream().filter(_ -> evaluation.episodes() > 0).forEach(mark -> {
            scores.put("pass_mark", mark);
            scores.put("passed", evaluation.meanReturn() >= mark);
        });
        configuration
                .evaluated()
                .baseline()
                .ifPresent(
                        baseline -> scores.put("human_normalized_score", baseline.normalize(evaluation.meanReturn())));
        if (!assessment.baselines().isEmpty()) {
            scores.put("baselines", new LinkedHashMap<>(Maps.transformValues(assessment.baselines(), Scores::plain)));
        }
        scores.put(
                "findings",
                assessment.findings().stream()
                        .map(finding -> ImmutableMap.of(
                                "id", finding.id(), "headline", finding.headline(), "detail", finding.detail()))
                        .toList());
        scores.put(
                "actions",
                assessment.actions().entrySet().stream()
                        .map(action -> plain(action.getKey(), action.getValue()))
                        .toList());
        return scores;
    }

    private static Map<String, Object> plain(Space.Element element, Histogram histogram) {
        return ImmutableMap.of(
                "name",
                element.name(),
                "whole",
                element.whole(),
                "labels",
                element.labels(),
                "from",
                histogram.from(),
                "width",
                histogram.width(),
                "counts",
                histogram.counts());
    }

    static Map<String, Object> plain(Evaluation evaluation) {
        Map<String, Object> plain = new LinkedHashMap<>();
        plain.put("episodes", evaluation.episodes());
        plain.put("mean_return", evaluation.meanReturn());
        plain.put("std_return", evaluation.stdReturn());
        plain.put("mean_length", evaluation.meanLength());
        plain.put("truncated_episodes", evaluation.truncated());
        if (!evaluation.metrics().isEmpty()) {
            plain.put("metrics", evaluation.metrics());
        }
        return plain;
    }

    private static Map<String, Object> plain(BaselineScore baseline) {
        Map<String, Object> plain = plain(baseline.evaluation());
        plain.put("gain", plain(baseline.gain()));
        if (!baseline.metricDifferences().isEmpty()) {
            plain.put(
                    "metric_differences",
                    new TreeMap<>(Maps.transformValues(baseline.metricDifferences(), Scores::plain)));
        }
        return plain;
    }

    /** JSON has no infinity, so an unbounded interval is left out. */
    private static Map<String, Double> plain(Difference difference) {
        return Double.isFinite(difference.low())
                ? ImmutableMap.of("mean", difference.mean(), "low", difference.low(), "high", difference.high())
                : Map.of("mean", difference.mean());
    }
}
