package dev.bellman.core.run;

import dev.bellman.api.plugin.Provider;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.event.Progress;
import dev.bellman.core.loop.EvaluationSize;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.loop.Trainer;
import dev.bellman.store.StateFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a finished run reports: the content of {@code summary.json}. */
final class Summary {
    /** Where the result's episodes were cut, if neither the settings nor the environment said. */
    static final String EVAL_STEP_LIMIT = "eval_step_limit";

    private Summary() {}

    static Map<String, Object> of(
            Configuration configuration, LearnerState learning, Trainer.Outcome outcome, Optional<Path> folder) {
        Map<String, Object> summary = training(
                configuration.agentConfig(), configuration.environmentSpec().name(), outcome.progress(), folder);
        // The steps of a run on a log are updates.
        long total = outcome.log().isPresent() ? 0 : outcome.progress().steps();
        for (ExtraSteps.Purpose purpose : ExtraSteps.Purpose.values()) {
            long steps = configuration.environments().extraSteps().get(purpose);
            summary.put(purpose.key(), steps);
            total += steps;
        }
        summary.put("total_steps", total);
        summary.put("policy_steps", outcome.delivered().steps());
        summary.putAll(Scores.of(configuration, learning.model(), outcome.assessment()));
        outcome.log().ifPresent(log -> summary.put("log", log.figures()));
        if (configuration.hasEnvironment() && configuration.evalStepLimit().isEmpty()) {
            summary.put(
                    EVAL_STEP_LIMIT,
                    EvaluationSize.ofResult(configuration, outcome.progress().steps())
                            .stepLimit());
        }
        summary.put("weights_sha256", outcome.weightsSha256());
        return withOrigin(summary, learning, configuration.choices());
    }

    /** A session has no environment to evaluate on, and delivers its last policy. */
    static Map<String, Object> ofSession(LearnerState learning, Progress progress, Path folder) {
        Map<String, Object> summary =
                training(learning.model().agentConfig(), "session", progress, Optional.of(folder));
        summary.put("total_steps", progress.steps());
        summary.put("policy_steps", progress.steps());
        progress.meanReturn().ifPresent(mean -> summary.put("training_mean_return", mean));
        summary.put("weights_sha256", learning.model().weightsSha256());
        return withOrigin(summary, learning, learning.model().agentConfig().choices());
    }

    private static Map<String, Object> training(
            AgentConfig agentConfig, String environment, Progress progress, Optional<Path> folder) {
        Map<String, Object> summary = new LinkedHashMap<>();
        folder.ifPresent(path -> summary.put("run", path.toString()));
        summary.put("algorithm", agentConfig.algorithm().id());
        summary.put("environment", environment);
        summary.put("seed", agentConfig.run().seed());
        summary.put("steps", progress.steps());
        summary.put("updates", progress.updates());
        summary.put("training_episodes", progress.episodes());
        summary.put("train_seconds", progress.seconds());
        return summary;
    }

    private static Map<String, Object> withOrigin(
            Map<String, Object> summary, LearnerState learning, List<PluginConfig<?>> choices) {
        new TreeMap<>(learning.learner().summary()).forEach(summary::putIfAbsent);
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
        summary.put("plugins", plugins(choices));
        summary.put("hardware", hardware(learning));
        return summary;
    }

    private static List<Map<String, String>> plugins(List<PluginConfig<?>> choices) {
        return choices.stream()
                .map(PluginConfig::plugin)
                .<Map<String, String>>map(plugin -> {
                    Map<String, String> entry = new TreeMap<>(
                            Map.of("kind", plugin.kind().toString(), "id", plugin.id(), "source", plugin.source()));
                    plugin.entry().ifPresent(_ -> entry.put("code", plugin.code()));
                    return entry;
                })
                .toList();
    }

    private static Map<String, Object> hardware(LearnerState learning) {
        return new TreeMap<>(Map.of(
                "os",
                System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                "cores",
                Runtime.getRuntime().availableProcessors(),
                "threads",
                learning.model().agentConfig().run().threadCount(),
                "device",
                learning.model().backend().device()));
    }
}
