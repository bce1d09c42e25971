package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rules for the sections of the settings that choose a plugin, such as {@code algorithm: {id: dqn, gamma: 0.9}}. */
final class Sections {
    static final String ID = "id";

    /** The kinds of which a run has one. Preprocessors are a list, which a higher layer replaces whole. */
    static final List<Kind<?>> SINGLE =
            Kind.ALL.stream().filter(kind -> !kind.equals(Kind.PREPROCESSOR)).toList();

    private Sections() {}

    static String idKey(Kind<?> kind) {
        return kind.key() + "." + ID;
    }

    static boolean holds(Kind<?> kind, String key) {
        return key.startsWith(kind.key() + ".");
    }

    /** The name that {@code layer} gives for a plugin of this kind. */
    static Optional<String> name(Layer layer, Kind<?> kind) {
        return layer.get(idKey(kind)).map(Value::plain).map(String::valueOf);
    }

    /** Stacks layers, the lowest first. */
    static Layer stack(Catalog catalog, List<Layer> layers) {
        Layer stacked = Layer.EMPTY;
        for (Layer written : layers) {
            Layer layer = spellOut(written);
            for (Kind<?> kind : SINGLE) {
                stacked = withoutLeftovers(catalog, kind, stacked, layer);
            }
            stacked = EvalEnvironment.stack(stacked, layer);
        }
        return stacked;
    }

    /** Turns {@code algorithm: dqn} into {@code algorithm.id: dqn}. An empty section says nothing, but that a run has no network of its own. */
    private static Layer spellOut(Layer layer) {
        Layer spelled = layer;
        for (Kind<?> kind : SINGLE) {
            Value value = layer.values().get(kind.key());
            if (value instanceof Value.Absent && !kind.equals(Kind.NETWORK)) {
                spelled = spelled.filter(key -> !key.equals(kind.key()));
            } else if (value != null) {
                if (layer.get(idKey(kind)).isPresent()) {
                    throw new InvalidInputException(value.origin() + ": the " + kind + " is given twice, as "
                            + kind.key() + " and as " + idKey(kind));
                }
                spelled = spelled.filter(key -> !key.equals(kind.key()))
                        .overriddenBy(new Layer(Map.of(idKey(kind), value)));
            }
        }
        return spelled;
    }

    /** When a higher layer swaps a plugin, the keys that only the old one had go with it. */
    private static Layer withoutLeftovers(Catalog catalog, Kind<?> kind, Layer lower, Layer higher) {
        if (lower.get(idKey(kind)).isEmpty() || higher.get(idKey(kind)).isEmpty()) {
            return lower;
        }
        Set<String> leftovers = new HashSet<>(keys(catalog, kind, lower));
        keys(catalog, kind, higher).forEach(leftovers::remove);
        return lower.filter(key -> !leftovers.contains(key));
    }

    /** The full keys of the plugin that {@code layer} names; none if there is no such plugin. */
    static List<String> keys(Catalog catalog, Kind<?> kind, Layer layer) {
        return name(layer, kind).flatMap(name -> catalog.lookUp(kind, name)).stream()
                .flatMap(match -> match.plugin().schema().names().stream())
                .map(name -> kind.key() + "." + name)
                .toList();
    }
}
