package dev.bellman.core.sweep;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.settings.Origin;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.core.settings.Value;
import dev.bellman.core.settings.YamlText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a sweep, known to be valid.
 *
 * @param labels the swept keys' values as text
 * @param name of its folder: the labels for people, and a hash of all the settings, so that no edit of the sweep file can mix old trials with new
 * @param bytes the memory that a trial needs beyond its JVM's own
 */
record Variant(Map<String, String> labels, Configuration configuration, String name, long bytes) {
    private static final int LONGEST_LABEL = 40;

    /** Every setting of the file, or an {@link InvalidInputException} with the problems of all. */
    static List<Variant> all(SweepFile file, Catalog catalog, List<Layer> overrides, boolean local) {
        overrides.forEach(layer -> refuseSeed(layer.values()));
        file.points().forEach(Variant::refuseSeed);
        Problems problems = new Problems();
        Map<String, Variant> byHash = new LinkedHashMap<>();
        Map<String, Map<String, String>> firstAtFault = new LinkedHashMap<>();
        for (Map<String, Value> point : file.points()) {
            Map<String, String> labels = new LinkedHashMap<>();
            point.forEach((key, value) -> labels.put(key, String.valueOf(value.plain())));
            try {
                List<Layer> layers = new ArrayList<>(
                        List.of(file.base(), Layer.of(new Value.Fields(point, Origin.of("the sweep")))));
                layers.addAll(overrides);
                layers.add(Layer.of("seed", 0, Origin.of("the sweep")));
                Configuration configuration = Resolver.resolve(catalog, layers);
                String hash = hash(configuration);
                Variant same = byHash.put(
                        hash,
                        new Variant(
                                labels, configuration, slug(labels) + hash, DryRun.bytesNeeded(configuration, local)));
                if (same != null) {
                    problems.add(describe(same.labels()) + " and " + describe(labels) + " give the same settings");
                }
            } catch (InvalidInputException e) {
                firstAtFault.putIfAbsent(String.valueOf(e.getMessage()), labels);
            }
        }
        firstAtFault.forEach((message, labels) ->
                problems.add(labels.isEmpty() ? message : "With " + describe(labels) + ": " + message));
        problems.throwIfAny();
        return List.copyOf(byHash.values());
    }

    private static void refuseSeed(Map<String, Value> values) {
        if (values.containsKey("seed")) {
            throw new InvalidInputException("seed (" + values.get("seed").origin() + "): list the seeds under 'seeds'");
        }
    }

    /** Of all that can change a result, so that a sweep carries on with other threads or checkpoints. */
    private static String hash(Configuration configuration) {
        Map<String, @Nullable Object> settings = configuration.plain();
        settings.keySet().removeAll(List.of("threads", "checkpoint"));
        return Hashing.sha256()
                .hashString(YamlText.write(settings), StandardCharsets.UTF_8)
                .toString()
                .substring(0, 12);
    }

    private static String slug(Map<String, String> labels) {
        String text = Ascii.truncate(String.join("_", labels.values()).replaceAll("[^\\w.]+", "-"), LONGEST_LABEL, "");
        return (text + "-").replaceFirst("^[-.]+", "");
    }

    private static String describe(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + " = " + Suggestions.quote(label.getValue()))
                .collect(Collectors.joining(", "));
    }
}
