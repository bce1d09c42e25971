package dev.bellman.core.game;

import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.policy.Model;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a result says of a game of several teams, beside the return. */
public final class GameFigures {
    private GameFigures() {}

    /** The opponent, the counts of outcomes, and the exploitability of the policy that {@code model} holds, where those apply. */
    public static Map<String, Object> of(Configuration configuration, Model model, Evaluation evaluation) {
        Map<String, Object> figures = new LinkedHashMap<>();
        if (!configuration.agentConfig().spaces().isCompetitive()) {
            return figures;
        }
        figures.put("against", Opponents.chosen(configuration).orElseThrow());
        figures.put("wins", count(evaluation, GameEnvironment.WIN));
        figures.put("draws", count(evaluation, GameEnvironment.DRAW));
        figures.put("losses", count(evaluation, GameEnvironment.LOSS));
        Exploitability.of(model, configuration.evaluated()).ifPresent(value -> figures.put(Exploitability.KEY, value));
        return figures;
    }

    private static long count(Evaluation evaluation, String outcome) {
        return Math.round(evaluation.metrics().getOrDefault(outcome, 0.0) * evaluation.episodes());
    }
}
