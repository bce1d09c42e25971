package dev.bellman.cli;

import dev.bellman.core.settings.Numerals;
import dev.bellman.store.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The figures of a run or of an evaluation, for people. */
final class ResultText {

    private final Map<String, Object> figures;
    private final List<List<String>> rows = new ArrayList<>();

    private ResultText(Map<String, Object> figures) {
        this.figures = figures;
    }

    static String of(Map<String, Object> figures) {
        ResultText text = new ResultText(figures);
        text.row("Run", "%s", "run");
        text.row("Baseline", "%s", "baseline");
        if (figures.get("log") instanceof Map<?, ?> log) {
            text.row("Trained", "%,d updates in %.1f s", "updates", "train_seconds");
            text.log(log);
        } else {
            text.row("Trained", "%,d steps and %,d updates in %.1f s", "steps", "updates", "train_seconds");
        }
        if (figures.containsKey("evaluation_steps") && figures.containsKey("mean_return")) {
            text.row("Environment", "%,d steps in all, %,d of them to evaluate", "total_steps", "evaluation_steps");
        }
        if (Boolean.TRUE.equals(figures.get("samples"))) {
            text.row("Actions", "sampled from the policy");
        }
        if (figures.get("policy_steps") instanceof Long steps && !steps.equals(figures.get("steps"))) {
            text.row("Policy", "the best, from step %,d", "policy_steps");
        }
        text.row("Evaluated on", "%s", "eval_environment");
        text.row("Mean return", "%s (deviation %s) over %,d fresh episodes", "mean_return", "std_return", "episodes");
        text.row("Against", "%s: %,d wins, %,d draws and %,d losses", "against", "wins", "draws", "losses");
        text.row("Exploitability", "%s (0 is an equilibrium)", "exploitability");
        if (!Integer.valueOf(0).equals(figures.get("truncated_episodes"))) {
            text.row("Cut short", "%,d of those episodes, at the step limit", "truncated_episodes");
        }
        text.row(
                "Pass mark",
                Boolean.TRUE.equals(figures.get("passed")) ? "%s, reached" : "%s, not reached",
                "pass_mark");
        text.row("Human-normalised", "%s (0 is random play, 1 is human)", "human_normalized_score");
        text.row("Start value", "%.6g", "start_value");
        text.row("Optimum", "%.6g, which is %.6f more", "optimal_start_value", "optimality_gap");
        return Output.table("", text.rows) + AssessmentText.of(Json.tree(figures));
    }

    private void log(Map<?, ?> log) {
        Map<String, Object> own = new HashMap<>();
        log.forEach((key, value) -> own.put(
                key.toString(),
                key.toString().matches(".*_(agreement|share)") ? 100 * ((Number) value).doubleValue() : value));
        ResultText text = new ResultText(own);
        text.row("Log", "%,d rows in %,d episodes", "rows", "episodes");
        text.row("The log's return", "%s on average", "mean_return");
        text.row("Agreement", "%.1f%% of %,d held-out rows", "held_out_agreement", "held_out_rows");
        text.row("Other actions", "at %.1f%% of all rows", "departure_share");
        text.row("Unsupported", "at %.1f%%, an action that the log hardly takes there", "unsupported_share");
        text.row("Estimated return", "%s, by fitted Q evaluation: an estimate, not a measurement", "estimated_return");
        rows.addAll(text.rows);
    }

    /** Adds a row if all of its figures are there. */
    private void row(String label, String format, String... keys) {
        if (figures.keySet().containsAll(List.of(keys))) {
            Object[] values = Stream.of(keys)
                    .map(figures::get)
                    .map(value ->
                            value instanceof Double number && format.contains("%s") ? Numerals.brief(number) : value)
                    .toArray();
            rows.add(List.of(label, String.format(Locale.ROOT, format, values)));
        }
    }
}
