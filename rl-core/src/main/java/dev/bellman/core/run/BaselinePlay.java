package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.BaselineScorer;
import dev.bellman.core.loop.Evaluator;
import dev.bellman.core.loop.StepListener;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.wiring.Wiring;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One of an environment's baselines, ready to play and to be recorded. It writes nothing. */
public final class BaselinePlay implements AutoCloseable {
    private static final int USUAL_EPISODES = 100;

    private final String name;
    private final Configuration configuration;
    private final Consumer<String> notices;

    /** {@code source} is a run's folder, whose environment is taken with its settings, or an environment's name. */
    public BaselinePlay(Catalog catalog, Path source, String name, List<Layer> overrides, Consumer<String> notices) {
        this.name = name;
        this.notices = notices;
        Origin origin = Origin.of("command line");
        // Playing needs an agent's settings, and an algorithm that imitates fits every environment.
        String imitator = catalog.all(Kind.ALGORITHM).stream()
                .filter(plugin -> plugin.provider().learnsFromLog())
                .map(Plugin::id)
                .findFirst()
                .orElseThrow(() -> new BellmanException("No algorithm that learns from logs is installed"));
        List<Layer> layers = new ArrayList<>(List.of(
                Files.isDirectory(source)
                        ? Layer.read(RunFolder.existing(source).config())
                                .filter(key -> key.matches("env(\\..*)?|seed|step_limit"))
                        : Layer.of(Kind.ENVIRONMENT.key(), source.toString(), origin),
                Layer.of(Kind.ALGORITHM.key(), imitator, origin),
                Layer.of("data.rule", name, origin)));
        layers.addAll(overrides);
        if (Resolver.hasOnlyLog(catalog, layers)) {
            throw new InvalidInputException(source + " has no environment to play in. Name one with --set env=ID.");
        }
        configuration = Resolver.resolve(catalog, layers);
    }

    public Spaces spaces() {
        return configuration.agentConfig().spaces();
    }

    /** Plays the fresh episodes that a policy would, and returns the figures by key. */
    public Map<String, Object> play(StepListener listener, BooleanSupplier interrupted) {
        try (Wiring wiring = new Wiring(configuration.agentConfig(), Wiring.NO_MODEL, List.of())) {
            RunSettings run = configuration.run();
            Map<String, Object> figures = new LinkedHashMap<>(Map.of("baseline", name));
            figures.putAll(Scores.plain(new BaselineScorer(
                            configuration, wiring.learning().model(), Map.of(), notices, interrupted)
                    .watched(name, listener)
                    .evaluate(run.eval().finalEpisodes().orElse(USUAL_EPISODES), Evaluator.freshSeed(run.seed()))));
            return figures;
        }
    }

    @Override
    public void close() {
        configuration.close(notices);
    }
}
