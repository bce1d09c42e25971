package dev.bellman.core;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.plugin.Preset;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What becomes of a pipeline's settings in a session, where Bellman runs no environment.
 *
 * @param lastStep a session has no budget unless it is given one
 * @param resumes whether {@code out} holds a session to carry on
 */
record SessionSettings(AgentConfig agentConfig, long lastStep, Optional<Path> out, boolean resumes) {
    private static final Pattern NEEDS_AN_ENVIRONMENT = Pattern.compile(
            "step_limit|pass_mark|preset|(data|self_play|isolation)\\..*|env\\.(?!id$).*|eval\\.(?!sample$|epsilon$).*");

    /** These say how a {@code prefill} is read. */
    private static final Pattern OF_COLUMNS =
            Pattern.compile("data\\.(?!(file|rule|rule_steps|continuous|held_out|estimate_updates)$).*");
    /** Values that ask for nothing that a session does not do anyway. */
    private static final Map<String, String> HARMLESS = Map.of("eval.every_steps", "0", "preset", Preset.DEFAULT);

    /** Refuses by name each setting that a session cannot honour. */
    static SessionSettings resolve(
            Catalog catalog,
            List<Layer> layers,
            Spaces spaces,
            Optional<Path> out,
            boolean resumes,
            boolean lateRewards) {
        Layer given = layers.stream().reduce(Layer.EMPTY, Layer::overriddenBy);
        List<String> refused = given.values().entrySet().stream()
                .filter(entry -> NEEDS_AN_ENVIRONMENT.matcher(entry.getKey()).matches()
                        && !(entry.getValue() instanceof Value.Absent)
                        && !String.valueOf(entry.getValue().plain()).equals(HARMLESS.get(entry.getKey())))
                .map(Map.Entry::getKey)
                .filter(key -> !(OF_COLUMNS.matcher(key).matches()
                        && given.get("prefill").isPresent()))
                .filter(key -> !key.equals("preset") || !Resolver.choosesAlgorithmPreset(catalog, layers))
                .toList();
        if (!refused.isEmpty()) {
            throw new InvalidInputException("A session cannot honour " + String.join(", ", refused)
                    + ": the caller runs its environment and ends its episodes, and it has no evaluations."
                    + " Leave that out, or use train().");
        }
        List<Layer> all = new ArrayList<>(layers);
        all.addFirst(
                resumes ? stored(catalog, out.orElseThrow(), spaces) : Layer.of("copies", 1, Origin.of("a session")));
        AgentConfig config = resumes
                ? Resolver.restore(catalog, all, spaces, false)
                : Resolver.resolve(catalog, all, spaces, lateRewards);
        boolean ends =
                config.run().steps().isPresent() || given.get("budget_steps").isPresent();
        return new SessionSettings(config, ends ? config.run().lastStep() : Long.MAX_VALUE, out, resumes);
    }

    private static Layer stored(Catalog catalog, Path run, Spaces spaces) {
        RunFolder folder = RunFolder.existing(run);
        Layer stored = Layer.read(folder.config());
        if (stored.get("env.id").or(() -> stored.get("env")).isPresent()) {
            throw new InvalidInputException(run + " holds a run of train(), which a session cannot resume");
        }
        if (Files.exists(folder.lastPolicy())) {
            Spaces before = SavedPolicy.read(folder.lastPolicy(), catalog, List.of())
                    .agentConfig()
                    .spaces();
            if (!before.fits(spaces)) {
                throw new InvalidInputException(
                        "The session in " + run + " had " + before + ", but this one has " + spaces);
            }
        }
        return stored;
    }
}
