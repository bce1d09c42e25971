package dev.bellman.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.loop.Assessment;
import dev.bellman.core.loop.BaselineScorer;
import dev.bellman.core.loop.EvaluationSize;
import dev.bellman.core.loop.EvaluationStatistics;
import dev.bellman.core.loop.Evaluator;
import dev.bellman.core.loop.StepListener;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.PolicyTable;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.policy.SpaceMismatch;
import dev.bellman.store.Playback;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A run's policy, loaded beside its environment so that it can be evaluated. It takes no lock and writes nothing. */
public final class StoredRun implements AutoCloseable {
    private final Configuration configuration;
    private final Model model;
    private final EvaluationSize size;
    private final Consumer<String> notices;

    /**
     * Opens a run.
     *
     * @param last whether to take the last policy, rather than the best
     * @param overrides settings to change, such as the backend or how to evaluate
     */
    public StoredRun(Catalog catalog, Path run, boolean last, List<Layer> overrides, Consumer<String> notices) {

        RunFolder folder = RunFolder.existing(run);
        this.notices = notices;
        // Acting needs no memory, and one that was given in Java cannot be had.
        Layer stored = Layer.read(folder.config()).filter(key -> !key.startsWith("memory."));
        if (Resolver.hasOnlyLog(
                catalog, Stream.concat(Stream.of(stored), overrides.stream()).toList())) {
            throw new InvalidInputException(
                    run + " learned from a log alone. To evaluate it, name an environment with --set env=ID.");
        }
        configuration = configuration(catalog, folder, stored, overrides);
        try {

            size = size(folder.readSummary());
            model = load(SavedPolicy.read(folder.existingPolicy(last), catalog, List.of()));
        } catch (RuntimeException e) {
            configuration.close();
            throw e;
        }
    }

    /** The settings that a run stored, with some changed. */
    public static Configuration configuration(Catalog catalog, RunFolder folder, List<Layer> overrides) {
        return configuration(catalog, folder, Layer.read(folder.config()), overrides);
    }

    private static Configuration configuration(Catalog catalog, RunFolder folder, Layer stored, List<Layer> overrides) {
        List<Layer> layers = new ArrayList<>(overrides);
        layers.addFirst(stored);
        if (layers.stream()
                .allMatch(
                        layer -> layer.get("env").or(() -> layer.get("env.id")).isEmpty())) {
            throw new InvalidInputException(
                    folder.path()
                            + " names no environment, as a Session's folder does not, so only its program can resume it, with Pipeline.resumeOrStart."
                            + " Policy.load, rl export and rl report read it. To evaluate it, name an environment with --set env=ID.");
        }
        return Resolver.restore(catalog, layers, folder);
    }

    public Configuration configuration() {
        return configuration;
    }

    public Model model() {
        return model;
    }

    public Playback playback() {
        return new PolicyPlayback(configuration, model);
    }

    /** Plays {@code eval.final_episodes} fresh episodes, which follow from {@code seed}, and then the baselines. */
    public Assessment evaluate(Optional<StepListener> stepListener, BooleanSupplier interrupted) {
        RunSettings run = configuration.run();
        EnvironmentPool pool = configuration.evaluated().environments();
        int copies = stepListener.isPresent()
                ? 1
                : Math.min(size.mostEpisodes(), run.eval().mostCopies(run.copies()));
        pool.fill(copies, notices);

        EvaluationStatistics played = stepListener
                .map(present -> Evaluator.watched(configuration, model, present, interrupted))
                .orElseGet(() -> Evaluator.of(configuration, model, Math.min(copies, pool.idle()), interrupted))
                .play(size, Evaluator.freshSeed(run.seed()));
        BaselineScorer baselines = new BaselineScorer(configuration, model, Map.of(), notices, interrupted);
        return Assessment.of(configuration, played, baselines.play(played, size));
    }

    /** An evaluation's figures by key, with the policy's exact value and its distance from the optimum where those exist. */
    public Map<String, Object> figures(Assessment assessment) {
        Map<String, Object> figures = Scores.of(configuration, model, assessment);
        table().ifPresent(table -> {
            try {
                double value = table.startValue();
                double optimum = table.optimalStartValue();
                figures.put("start_value", value);
                figures.put("optimal_start_value", optimum);
                figures.put("optimality_gap", Math.max(0, optimum - value));
            } catch (BellmanException e) {
                notices.accept("There is no exact value: " + e.getMessage());
            }
        });
        return figures;
    }

    @Override
    public void close() {
        configuration.close(notices);
        model.close();
    }

    /** As the run's own result was measured, where it has one. */
    private EvaluationSize size(Optional<JsonNode> summary) {
        EvaluationSize usual = EvaluationSize.ofResult(
                configuration,
                summary.map(result -> result.path("steps").asLong()).orElse(0L));
        return summary.filter(result -> configuration.evalStepLimit().isEmpty() && result.has(Summary.EVAL_STEP_LIMIT))
                .map(result ->
                        usual.withStepLimit(result.path(Summary.EVAL_STEP_LIMIT).asInt()))
                .orElse(usual);
    }

    private Model load(SavedPolicy saved) {
        AgentConfig agentConfig = configuration.agentConfig();
        // A log does not show the bounds of observations.
        boolean fitsLog = saved.agentConfig().run().data().file().isPresent()
                && SpaceMismatch.of(saved.agentConfig().spaces(), agentConfig.spaces())
                        .isEmpty();
        if (!fitsLog && !saved.agentConfig().spaces().fits(agentConfig.spaces())) {
            throw new InvalidInputException("The policy was trained for "
                    + saved.agentConfig().spaces() + ", but this environment has " + agentConfig.spaces());
        }
        SavedPolicy changed = new SavedPolicy(
                agentConfig, saved.state(), agentConfig.run().eval().sample().orElse(saved.samples()));
        return SettingChanges.naming(
                () -> SettingChanges.ofPolicy(saved.agentConfig(), agentConfig),
                () -> changed.load(agentConfig.run().threadCount()));
    }

    /** The policy state by state, if the environment has a model and the policy depends on the state alone. */
    private Optional<PolicyTable> table() {
        return configuration.evaluated().modelled()
                ? PolicyTable.of(model, configuration.evaluated().model())
                : Optional.empty();
    }
}
