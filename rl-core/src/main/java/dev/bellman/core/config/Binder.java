package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.graph.NetworkProvider;
import dev.bellman.api.plugin.Provider;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Schema;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Binds each section of the layered settings to its plugin, and collects the problems of all sections. */
final class Binder {
    private final Catalog catalog;
    private final Layer values;
    private final Problems problems;
    private final List<String> knownKeys;

    Binder(Catalog catalog, Layer values, Problems problems) {
        this.catalog = catalog;
        this.values = values;
        this.problems = problems;
        this.knownKeys = Stream.of(
                        Kind.ALL.stream().map(Kind::key),
                        Stream.of(Presets.KEY),
                        Schema.of(RunSettings.class).names().stream(),
                        Sections.SINGLE.stream().flatMap(kind -> Sections.keys(catalog, kind, values).stream()))
                .flatMap(Function.identity())
                .toList();
    }

    Optional<RunSettings> run() {
        Layer own = values.filter(key -> !key.equals(Presets.KEY)
                && !EvalEnvironment.holds(key)
                && !key.equals(Kind.PREPROCESSOR.key())
                && Sections.SINGLE.stream().noneMatch(kind -> Sections.holds(kind, key)));
        return Schema.of(RunSettings.class).bind(own, "", knownKeys, problems);
    }

    /** What makes the environment's copies. {@link #run} reports the problems of its keys. */
    EnvironmentFactory environmentFactory() {
        return new EnvironmentFactory(
                catalog,
                Schema.of(IsolationSettings.class)
                        .bind(values.section(IsolationSettings.KEY), "", List.of(), new Problems()));
    }

    /** The plugin of a kind that every run needs. */
    <P extends Provider<Record>> Optional<PluginConfig<P>> required(Kind<P> kind) {
        return choose(kind, values.section(kind.key()), kind.key());
    }

    /** The keys under {@code eval.env}. */
    Set<String> evalEnvironmentKeys() {
        return values.section(EvalEnvironment.KEY).values().keySet();
    }

    /** The environment under {@code eval.env}, if any. It has the settings of {@code training} where it is the same plugin. */
    Optional<PluginConfig<EnvironmentProvider<Record>>> evalEnvironment(PluginConfig<?> training) {
        Layer own = values.section(EvalEnvironment.KEY);
        if (own.values().isEmpty()) {
            return Optional.empty();
        }
        Layer inherited = values.section(Kind.ENVIRONMENT.key());
        if (own.values().get(Sections.ID) instanceof Value.Text name) {
            Optional<Catalog.Match<EnvironmentProvider<Record>>> same = catalog.lookUp(Kind.ENVIRONMENT, name.text())
                    .filter(match -> match.plugin().id().equals(training.id()));
            inherited = inherited.filter(
                    key -> same.isPresent() && !same.get().implied().containsKey(key));
        }
        return choose(Kind.ENVIRONMENT, inherited.overriddenBy(own), EvalEnvironment.KEY);
    }

    Optional<PluginConfig<NetworkProvider<Record>>> network() {
        boolean given = values.section(Kind.NETWORK.key()).values().values().stream()
                .anyMatch(value -> !(value instanceof Value.Absent));
        return given ? required(Kind.NETWORK) : Optional.empty();
    }

    List<PluginConfig<PreprocessorProvider<Record>>> preprocessors() {
        List<Value> entries =
                switch (values.values().get(Kind.PREPROCESSOR.key())) {
                    case null -> List.of();
                    case Value.Absent _ -> List.of();
                    case Value.Items list -> list.items();
                    case Value single -> List.of(single);
                };
        List<PluginConfig<PreprocessorProvider<Record>>> choices = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Value entry = entries.get(i);
            Layer section = entry instanceof Value.Fields ? Layer.of(entry) : new Layer(Map.of(Sections.ID, entry));
            choose(Kind.PREPROCESSOR, section, Kind.PREPROCESSOR.key() + "[" + i + "]")
                    .ifPresent(choices::add);
        }
        return choices;
    }

    private static String givenInJava(Kind<?> kind, String name, String path) {
        return "the " + kind + " '" + name + "' was handed to a Pipeline in Java, and a run stores no code."
                + " Give it to a Pipeline again, whose resume(run) trains and evaluates and whose load(run) acts;"
                + " or put it in a plugin, and name that with --plugins JAR --set "
                + (path.equals(EvalEnvironment.KEY) ? path : kind.key()) + "=ID.";
    }

    private <P extends Provider<Record>> Optional<PluginConfig<P>> choose(Kind<P> kind, Layer section, String path) {
        if (!(section.values().get(Sections.ID) instanceof Value.Text(String name, Origin origin))) {
            problems.add("No " + kind + " is named: set " + path + "." + Sections.ID + " to one of "
                    + catalog.all(kind).stream().map(Plugin::id).collect(Collectors.joining(", ")) + ".");
            return Optional.empty();
        }
        Catalog.Match<P> match;
        try {
            match = catalog.find(kind, name);
        } catch (InvalidInputException e) {
            problems.add(
                    path,
                    origin,
                    name.startsWith("own-") ? givenInJava(kind, name, path) : String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        Layer settings = Layer.of(Value.of(match.implied(), Origin.of(name)))
                .overriddenBy(section.filter(key -> !key.equals(Sections.ID)));
        return match.plugin()
                .schema()
                .bind(settings, path + ".", knownKeys, problems)
                .map(bound -> new PluginConfig<>(match.plugin(), bound));
    }
}
