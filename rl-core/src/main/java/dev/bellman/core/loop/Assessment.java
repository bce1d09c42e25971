package dev.bellman.core.loop;

import com.google.common.collect.Maps;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A policy's evaluation on fresh episodes, beside its baselines.
 *
 * @param actions how often each number of an action took each value
 */
public record Assessment(
        Evaluation evaluation,
        Map<String, BaselineScore> baselines,
        Map<Space.Element, Histogram> actions,
        List<Finding> findings) {
    /** Of a policy that had no environment to play in. */
    static final Assessment UNPLAYED =
            new Assessment(new Evaluation(0, Double.NaN, Double.NaN, Double.NaN, 0), Map.of(), Map.of(), List.of());

    Assessment with(List<Finding> more) {
        return new Assessment(
                evaluation,
                baselines,
                actions,
                Stream.concat(findings.stream(), more.stream()).toList());
    }

    /** Of a policy and its baselines, which have played the result's episodes. */
    public static Assessment of(
            Configuration configuration, EvaluationStatistics policy, Map<String, EvaluationStatistics> baselines) {
        return of(configuration, policy, baselines, Optional.empty());
    }

    /** Likewise, with what training shows. Those findings come last, as the causes of the others. */
    static Assessment of(
            Configuration configuration,
            EvaluationStatistics policy,
            Map<String, EvaluationStatistics> baselines,
            Optional<TrainingFindings> training) {
        Evaluation evaluation = policy.summarize();
        EvaluationFindings played = new EvaluationFindings(configuration, policy, baselines);
        boolean passes = evaluation.meanReturn() >= configuration.passMark().orElse(Double.POSITIVE_INFINITY);
        List<Finding> findings = new ArrayList<>(played.all());
        training.ifPresent(course -> findings.addAll(course.all(played.clearlyBeatsRandom(), passes)));
        Map<String, BaselineScore> scores = new LinkedHashMap<>(Maps.transformValues(baselines, policy::against));
        return new Assessment(
                evaluation,
                Collections.unmodifiableMap(scores),
                policy.stepStatistics().orElseThrow().histograms(),
                List.copyOf(findings));
    }
}
