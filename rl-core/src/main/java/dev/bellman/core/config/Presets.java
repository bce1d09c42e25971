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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Picks the settings that an environment recommends for an algorithm, and the algorithm's own variants. */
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
        String chosen = chosen(user);
        List<Preset> named = named(own, chosen);
        List<Layer> variant = ofAlgorithm(catalog, user);
        if (named.isEmpty() && variant.isEmpty() && !algorithm.isEmpty() && !chosen.equalsIgnoreCase(Preset.DEFAULT)) {
            List<String> names = Stream.concat(
                            Stream.of(Preset.DEFAULT),
                            Stream.concat(own.stream(), variants(catalog, user).stream())
                                    .map(Preset::name))
                    .distinct()
                    .toList();
            problems.add(
                    KEY,
                    user.get(KEY).orElseThrow().origin(),
                    "there is no preset " + Suggestions.quote(chosen) + " for " + algorithm + " on " + environment.id()
                            + ". The presets are: " + String.join(", ", names) + ".");
        }
        List<Layer> layers = new ArrayList<>();
        Consumer<Preset> add = preset -> layers.add(layer(preset, environment.id()));
        all.stream().filter(preset -> preset.algorithm().equals(Preset.ANY)).forEach(add);
        if (named.isEmpty() && !variant.isEmpty()) {
            named(own, Preset.DEFAULT).forEach(add);
        }
        layers.addAll(variant);
        named.forEach(add);
        layers.add(Layer.of(Kind.ENVIRONMENT.key(), match.get().implied(), Origin.of(name.orElseThrow())));
        return layers;
    }

    /** The algorithm's own preset of the chosen name, if it has one. */
    static List<Layer> ofAlgorithm(Catalog catalog, Layer user) {
        return named(variants(catalog, user), chosen(user)).stream()
                .map(preset -> layer(preset, preset.algorithm()))
                .toList();
    }

    private static List<Preset> variants(Catalog catalog, Layer user) {
        return Sections.name(user, Kind.ALGORITHM)
                .flatMap(given -> catalog.lookUp(Kind.ALGORITHM, given))
                .map(found -> found.plugin().provider().presets())
                .orElse(List.of());
    }

    private static String chosen(Layer user) {
        return user.get(KEY).map(Value::plain).map(String::valueOf).orElse(Preset.DEFAULT);
    }

    private static List<Preset> named(List<Preset> presets, String name) {
        return presets.stream()
                .filter(preset -> preset.name().equalsIgnoreCase(name))
                .toList();
    }

    private static Layer layer(Preset preset, String owner) {
        return Layer.parse(preset.yaml(), Origin.of("the " + preset.name() + " preset of " + owner));
    }
}
