package dev.bellman.core.run;

import dev.bellman.api.plugin.Provider;
import dev.bellman.core.config.Choice;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.loop.Parts;
import dev.bellman.core.loop.Training;
import dev.bellman.core.store.StateFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a finished run reports: the content of {@code summary.json}. */
final class Summary {
    private Summary() {}

    static Map<String, Object> of(
            Configuration configuration, Parts parts, Training.Outcome outcome, Optional<Path> folder) {
        Map<String, Object> summary = new LinkedHashMap<>();
        folder.ifPresent(path -> summary.put("run", path.toString()));
        summary.put("algorithm", configuration.recipe().algorithm().id());
        summary.put("environment", configuration.scenario().name());
        summary.put("seed", configuration.run().seed());
        summary.put("steps", outcome.progress().steps());
        summary.put("updates", outcome.progress().updates());
        summary.put("training_episodes", outcome.progress().episodes());
        summary.put("train_seconds", outcome.progress().seconds());
        summary.put("policy_steps", outcome.delivered().steps());
        summary.putAll(scores(configuration, outcome.evaluation()));
        summary.put("weights_sha256", outcome.weightsSha256());
        new TreeMap<>(parts.learner().summary()).forEach(summary::putIfAbsent);
        summary.put("format", StateFile.FORMAT);
        summary.put(
                "versions",
                new TreeMap<>(Map.of(
                        "bellman",
                        Version.current(),
                        "api",
                        Provider.API_VERSION,
                        "java",
                        Runtime.version().toString())));
        summary.put("plugins", plugins(configuration));
        summary.put("hardware", hardware(configuration, parts));
        return summary;
    }

    /** An evaluation's figures by key, with how they compare to the pass mark and to human play where those are known. */
    static Map<String, Object> scores(Configuration configuration, Evaluation evaluation) {
        Map<String, Object> scores = new LinkedHashMap<>();
        scores.put("episodes", evaluation.episodes());
        scores.put("mean_return", evaluation.meanReturn());
        scores.put("std_return", evaluation.stdReturn());
        scores.put("mean_length", evaluation.meanLength());
        scores.put("truncated_episodes", evaluation.truncated());
        configuration.passMark().ifPresent(mark -> {
            scores.put("pass_mark", mark);
            scores.put("passed", evaluation.meanReturn() >= mark);
        });
        configuration
                .scenario()
                .baseline()
                .ifPresent(
                        baseline -> scores.put("human_normalized_score", baseline.normalize(evaluation.meanReturn())));
        return scores;
    }

    private static List<Map<String, String>> plugins(Configuration configuration) {

        return configuration.choices().stream()
                .map(Choice::plugin)
                .<Map<String, String>>map(plugin -> {
                    Map<String, String> entry = new TreeMap<>(
                            Map.of("kind", plugin.kind().toString(), "id", plugin.id(), "source", plugin.source()));
                    plugin.entry().ifPresent(_ -> entry.put("code", plugin.code()));
                    return entry;
                })
                .toList();
    }

    private static Map<String, Object> hardware(Configuration configuration, Parts parts) {
        return new TreeMap<>(Map.of(
                "os",
                System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                "cores",
                Runtime.getRuntime().availableProcessors(),
                "threads",
                configuration.run().threadCount(),
                "device",
                parts.model().backend().device()));
    }
}
