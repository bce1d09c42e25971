package dev.bellman.store.yaml;

import dev.bellman.api.InvalidInputException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Values by dotted key, from one source: a file, a preset or the command line. Immutable. */
public record Layer(Map<String, Value> values) {
    public static final Layer EMPTY = new Layer(Map.of());

    public Layer {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    public static Layer read(Path file) {
        return of(YamlText.read(file));
    }

    public static Layer parse(String yaml, Origin origin) {
        return yaml.isBlank() ? EMPTY : of(YamlText.parse(yaml, origin));
    }

    /** Flattens a mapping, so that {@code a: {b: 1}} and {@code a.b: 1} are the same. */
    public static Layer of(Value mapping) {
        return switch (mapping) {
            case Value.Absent _ -> EMPTY;
            case Value.Fields fields -> {
                Map<String, Value> values = new LinkedHashMap<>();
                flatten("", fields, values);
                yield new Layer(values);
            }
            default ->
                throw new InvalidInputException(mapping.origin() + ": expected settings, as lines of 'key: value'");
        };
    }

    /** One key, whose value may be anything that {@link Value#of} takes. */
    public static Layer of(String key, @Nullable Object value, Origin origin) {
        return of(new Value.Fields(Map.of(key, Value.of(value, origin)), origin));
    }

    /** Reads {@code KEY=VALUE}. The value is YAML if it is a list, a mapping or null, and otherwise text as it stands. */
    public static Layer assignment(String assignment, Origin origin) {
        int equals = assignment.indexOf('=');
        if (equals < 1) {
            throw new InvalidInputException(origin + " takes KEY=VALUE, not '" + assignment + "'");
        }
        String key = assignment.substring(0, equals).strip();
        String text = assignment.substring(equals + 1).strip();
        boolean yaml = text.isEmpty() || text.equals("null") || text.startsWith("[") || text.startsWith("{");
        return of(key, yaml ? YamlText.parse(text, origin) : text, origin);
    }

    public Optional<Value> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** These values, with those of {@code higher} in place of any that share a key. */
    public Layer overriddenBy(Layer higher) {
        Map<String, Value> merged = new LinkedHashMap<>(values);
        merged.putAll(higher.values);
        return new Layer(merged);
    }

    /** The values whose keys pass the test. */
    public Layer filter(Predicate<String> keep) {
        Map<String, Value> kept = new LinkedHashMap<>(values);
        kept.keySet().removeIf(keep.negate());
        return new Layer(kept);
    }

    /** The values under {@code name}, without that prefix. */
    public Layer section(String name) {
        String prefix = name + ".";
        Map<String, Value> section = new LinkedHashMap<>();
        filter(key -> key.startsWith(prefix))
                .values
                .forEach((key, value) -> section.put(key.substring(prefix.length()), value));
        return new Layer(section);
    }

    private static void flatten(String prefix, Value.Fields mapping, Map<String, Value> into) {
        mapping.fields().forEach((name, value) -> {
            String key = prefix + name;
            if (value instanceof Value.Fields nested) {
                flatten(key + ".", nested, into);
            } else if (into.put(key, value) != null) {
                throw new InvalidInputException(value.origin() + ": the key '" + key + "' is given twice");
            }
        });
    }
}
