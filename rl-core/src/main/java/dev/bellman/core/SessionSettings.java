package dev.bellman.core;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.plugin.Preset;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What becomes of a pipeline's settings in a session, where Bellman runs no environment. */
final class SessionSettings {
    private static final Pattern NEEDS_AN_ENVIRONMENT = Pattern.compile(
            "copies|step_limit|pass_mark|preset|env\\.(?!id$).*|checkpoint\\..*|eval\\.(?!sample$|epsilon$).*");
    /** Values that ask for nothing that a session does not do anyway. */
    private static final Map<String, String> HARMLESS =
            Map.of("copies", "1", "eval.every_steps", "0", "checkpoint.keep", "2", "preset", Preset.DEFAULT);

    private final List<Layer> layers;
    private final Layer given;

    SessionSettings(List<Layer> layers) {
        this.layers = layers;
        this.given = layers.stream().reduce(Layer.EMPTY, Layer::overriddenBy);
    }

    /** Refuses by name each setting that a session cannot honour. */
    AgentConfig resolve(Catalog catalog, Spaces spaces) {
        List<String> refused = given.values().entrySet().stream()
                .filter(entry -> NEEDS_AN_ENVIRONMENT.matcher(entry.getKey()).matches()
                        && !(entry.getValue() instanceof Value.Absent)
                        && !String.valueOf(entry.getValue().plain()).equals(HARMLESS.get(entry.getKey())))
                .map(Map.Entry::getKey)
                .filter(key -> !key.equals("preset") || !Resolver.choosesAlgorithmPreset(catalog, layers))
                .toList();
        if (!refused.isEmpty()) {
            throw new InvalidInputException("A session cannot honour " + String.join(", ", refused)
                    + ": the caller runs its one environment and ends its episodes, and it has no evaluations or checkpoints."
                    + " Leave that out, or use train().");
        }
        Layer single = Layer.of("copies", 1, Origin.of("a session"));
        return Resolver.resolve(
                catalog, Stream.concat(layers.stream(), Stream.of(single)).toList(), spaces);
    }

    /** A session has no budget unless it is given one. */
    long lastStep(RunSettings run) {
        return run.steps().isPresent() || given.get("budget_steps").isPresent() ? run.lastStep() : Long.MAX_VALUE;
    }
}
