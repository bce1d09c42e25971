package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Recipe;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.loop.Evaluator;
import dev.bellman.core.loop.Watcher;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.PolicyTable;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.store.RunFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A run's policy, loaded beside its environment so that it can be evaluated. It takes no lock and writes nothing. */
public final class StoredRun implements AutoCloseable {
    private final Configuration configuration;
    private final Model model;

    /**
     * Opens a run.
     *
     * @param last whether to take the last policy, rather than the best
     * @param overrides settings to change, such as the backend or how to evaluate
     */
    public StoredRun(Catalog catalog, Path run, boolean last, List<Layer> overrides) {
        JvmFlags.require();
        RunFolder folder = RunFolder.existing(run);
        configuration = configuration(catalog, folder, overrides);
        SavedPolicy saved = SavedPolicy.read(folder.existingPolicy(last), catalog, List.of());
        Recipe recipe = configuration.recipe();
        if (!saved.recipe().spaces().equals(recipe.spaces())) {
            throw new InvalidInputException("The policy was trained for "
                    + saved.recipe().spaces() + ", but this environment has " + recipe.spaces());
        }
        model = new SavedPolicy(recipe, saved.state()).load(recipe.run().threadCount());
    }

    /** The settings that a run stored, with some changed. */
    public static Configuration configuration(Catalog catalog, RunFolder folder, List<Layer> overrides) {
        List<Layer> layers = new ArrayList<>(overrides);
        layers.addFirst(Layer.read(folder.config()));
        return Resolver.restore(catalog, layers);
    }

    public Configuration configuration() {
        return configuration;
    }

    public Model model() {
        return model;
    }

    /** Plays {@code eval.final_episodes} fresh episodes, which follow from {@code seed}. */
    public Evaluation evaluate(Optional<Watcher> watcher, BooleanSupplier interrupted) {
        int episodes = configuration.run().eval().finalEpisodes();
        try (Evaluator evaluator = watcher.map(present -> Evaluator.watched(configuration, model, present, interrupted))
                .orElseGet(() -> Evaluator.of(configuration, model, episodes, interrupted))) {
            return evaluator.evaluate(
                    episodes, Evaluator.freshSeed(configuration.run().seed()));
        }
    }

    /** An evaluation's figures by key, with the policy's exact value and its distance from the optimum where those exist. */
    public Map<String, Object> figures(Evaluation evaluation, Consumer<String> notices) {
        Map<String, Object> figures = Summary.scores(configuration, evaluation);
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
        model.backend().close();
    }

    /** The policy state by state, if the environment has a model and the policy depends on the state alone. */
    private Optional<PolicyTable> table() {
        return configuration.scenario().modelled()
                ? PolicyTable.of(model, configuration.scenario().model())
                : Optional.empty();
    }
}
