package dev.bellman.store.yaml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value as it was written, before a setting gives it a type. */
public sealed interface Value {
    Origin origin();

    /** This value as strings, lists and maps, or null. */
    @Nullable
    Object plain();

    /** YAML's null: no value. */
    record Absent(Origin origin) implements Value {
        @Override
        public @Nullable Object plain() {
            return null;
        }
    }

    /** A scalar. */
    record Text(String text, Origin origin) implements Value {
        @Override
        public Object plain() {
            return text;
        }
    }

    /** A list. */
    record Items(List<Value> items, Origin origin) implements Value {
        @Override
        public Object plain() {
            List<@Nullable Object> plain = new ArrayList<>();
            items.forEach(item -> plain.add(item.plain()));
            return plain;
        }
    }

    /** A mapping, in the order that it was written. */
    record Fields(Map<String, Value> fields, Origin origin) implements Value {
        @Override
        public Object plain() {
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            fields.forEach((key, field) -> plain.put(key, field.plain()));
            return plain;
        }
    }

    /** Converts collections and maps element by element, and anything else through its {@code toString}. */
    static Value of(@Nullable Object object, Origin origin) {
        return switch (object) {
            case null -> new Absent(origin);
            case Value value -> value;
            case Optional<?> optional -> of(optional.orElse(null), origin);
            case int[] numbers -> of(Arrays.stream(numbers).boxed().toList(), origin);
            case Collection<?> items ->
                new Items(items.stream().map(item -> of(item, origin)).toList(), origin);
            case Map<?, ?> map -> {
                Map<String, Value> fields = new LinkedHashMap<>();
                map.forEach((key, field) -> fields.put(String.valueOf(key), of(field, origin)));
                yield new Fields(fields, origin);
            }
            default -> new Text(object.toString(), origin);
        };
    }
}
