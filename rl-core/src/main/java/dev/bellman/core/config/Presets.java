package dev.bellman.core.config;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks the settings that an environment recommends for an algorithm. */
final class Presets {
    /** The key that chooses a preset by name. */
    static final String KEY = "preset";

    private Presets() {}

    /** The layers that the environment's name brings with it, the lowest first. */
    static List<Layer> layers(Catalog catalog, Layer user, Problems problems) {
        Optional<String> name = Sections.name(user, Kind.ENVIRONMENT);
        Optional<Catalog.Match<EnvironmentProvider<Record>>> match =
                name.flatMap(given -> catalog.lookUp(Kind.ENVIRONMENT, given));
        if (match.isEmpty()) {
            return List.of();
        }
        Plugin<EnvironmentProvider<Record>> environment = match.get().plugin();
        String algorithm = Sections.name(user, Kind.ALGORITHM)
                .flatMap(given -> catalog.lookUp(Kind.ALGORITHM, given))
                .map(found -> found.plugin().id())
                .orElse("");
        List<Preset> all = environment.provider().presets();
        List<Preset> own = all.stream()
                .filter(preset -> preset.algorithm().equals(algorithm))
                .toList();
        String chosen = user.get(KEY).map(Value::plain).map(String::valueOf).orElse(Preset.DEFAULT);
        List<Preset> named = own.stream()
                .filter(preset -> preset.name().equalsIgnoreCase(chosen))
                .toList();
        if (named.isEmpty() && !algorithm.isEmpty() && !chosen.equalsIgnoreCase(Preset.DEFAULT)) {
            List<String> names = Stream.concat(
                            Stream.of(Preset.DEFAULT), own.stream().map(Preset::name))
                    .distinct()
                    .toList();
            problems.add(
                    KEY,
                    user.get(KEY).orElseThrow().origin(),
                    "there is no preset " + Suggestions.quote(chosen) + " for " + algorithm + " on " + environment.id()
                            + ". The presets are: " + String.join(", ", names) + ".");
        }
        Stream<Layer> presets = Stream.concat(
                        all.stream().filter(preset -> preset.algorithm().equals(Preset.ANY)), named.stream())
                .map(preset -> Layer.parse(
                        preset.yaml(), Origin.of("the " + preset.name() + " preset of " + environment.id())));
        return Stream.concat(
                        presets,
                        Stream.of(
                                Layer.of(Kind.ENVIRONMENT.key(), match.get().implied(), Origin.of(name.orElseThrow()))))
                .toList();
    }
}
