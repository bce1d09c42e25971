package dev.bellman.core.loop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Evaluation;
import java.util.Map;

/** A policy's evaluation on fresh episodes, beside its baselines. */
public record Assessment(Evaluation evaluation, Map<String, BaselineScore> baselines) {
    /** Plays the baselines on the episodes that the policy has played from {@code seed}. */
    public static Assessment of(EvaluationStatistics policy, BaselineScorer scorer, EvaluationSize size, long seed) {
        Map<String, EvaluationStatistics> played = scorer.play(policy, size, seed);
        return new Assessment(policy.summarize(), ImmutableMap.copyOf(Maps.transformValues(played, policy::against)));
    }
}
