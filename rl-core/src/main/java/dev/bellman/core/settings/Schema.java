package dev.bellman.core.settings;

import com.google.common.base.CaseFormat;
import dev.bellman.api.BellmanException;
import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import dev.bellman.store.yaml.YamlText;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a settings record. It is the one source of parsing, range checks, descriptions and the resolved file.
 *
 * @param <S> the record
 */
public final class Schema<S extends Record> {
    /** One key, for people. The default is YAML, and empty if the key is required. */
    public record Key(String name, String type, String defaultValue, String doc) {}

    private sealed interface Part {}

    private record Leaf(ValueType type, Optional<Value> fallback) implements Part {}

    private record Group(Schema<?> schema) implements Part {}

    /** A map that takes any keys. */
    private record AnyKeys() implements Part {}

    private record Component(String name, RecordComponent source, String doc, Part part) {}

    private static final Origin DEFAULT = Origin.of("default");
    private static final ClassValue<Schema<?>> SCHEMAS = new ClassValue<>() {
        @Override
        protected Schema<?> computeValue(Class<?> type) {
            return new Schema<>(type.asSubclass(Record.class), Layer.EMPTY);
        }
    };

    private final Class<S> type;
    private final List<Component> components;

    private Schema(Class<S> type, Layer defaults) {
        this.type = type;
        this.components = Arrays.stream(type.getRecordComponents())
                .map(source -> component(source, defaults))
                .toList();
    }

    @SuppressWarnings("unchecked") // The cache holds each class's own schema.
    public static <S extends Record> Schema<S> of(Class<S> type) {
        return (Schema<S>) SCHEMAS.get(type);
    }

    /** Every key, nested ones with dots, in the order of declaration. */
    public List<Key> keys() {
        return keys("").toList();
    }

    public List<String> names() {
        return keys("").map(Key::name).toList();
    }

    /** The values of the keys that a run of an earlier release did not store. */
    public Layer ifNotStored(String prefix) {
        Layer layer = Layer.EMPTY;
        for (Component component : components) {
            String key = prefix + component.name();
            String value = component.source().getAnnotation(Setting.class).ifNotStored();
            if (component.part() instanceof Group(Schema<?> nested)) {
                layer = layer.overriddenBy(nested.ifNotStored(key + "."));
            } else if (!value.isEmpty()) {
                layer = layer.overriddenBy(new Layer(Map.of(key, YamlText.parse(value, DEFAULT))));
            }
        }
        return layer;
    }

    /**
     * Makes the record, or adds to {@code problems} all that is wrong with {@code values}.
     *
     * @param prefix what stands before the keys where the user wrote them, such as "algorithm."
     * @param elsewhere other keys to suggest for an unknown one, in full
     */
    public Optional<S> bind(Layer values, String prefix, Collection<String> elsewhere, Problems problems) {
        int before = problems.count();
        List<String> names = names();
        values.filter(key -> !names.contains(key) && !isInMap(key)).values().forEach((key, value) -> {
            List<String> below = names.stream()
                    .filter(name -> name.startsWith(key + "."))
                    .map(name -> prefix + name)
                    .toList();
            if (below.isEmpty()) {
                problems.add(prefix + key, value.origin(), "unknown key. " + hint(prefix, key, elsewhere));
            } else if (!(value instanceof Value.Absent)) {
                problems.add(prefix + key, value.origin(), "this is a group of keys: " + String.join(", ", below));
            }
        });
        return construct(values, prefix, problems).filter(_ -> problems.count() == before);
    }

    /** The record's values as nested maps of plain data, by key. */
    public Map<String, @Nullable Object> plain(Record settings) {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        for (Component component : components) {
            Object value = valueOf(component.source(), settings);
            plain.put(
                    component.name(),
                    component.part() instanceof Group(Schema<?> nested)
                            ? nested.plain((Record) value)
                            : ValueType.plain(value));
        }
        return plain;
    }

    private boolean isInMap(String key) {
        return components.stream()
                .filter(component -> key.startsWith(component.name() + "."))
                .anyMatch(component -> switch (component.part()) {
                    case AnyKeys _ -> true;
                    case Group(Schema<?> nested) ->
                        nested.isInMap(key.substring(component.name().length() + 1));
                    case Leaf _ -> false;
                });
    }

    private static Optional<Object> readMap(Layer values, String name, String key, Problems problems) {
        values.get(name)
                .filter(value -> !(value instanceof Value.Absent))
                .ifPresent(value ->
                        problems.add(key, value.origin(), "expected keys with values, as in " + key + ".NAME=VALUE"));
        Map<String, @Nullable Object> map = new TreeMap<>();
        values.section(name).values().forEach((inner, value) -> map.put(inner, value.plain()));
        return Optional.of(Collections.unmodifiableMap(map));
    }

    private String hint(String prefix, String key, Collection<String> elsewhere) {
        List<String> names = names();
        String all = names.isEmpty() ? "There are none here." : "The keys here are " + String.join(", ", names) + ".";
        List<String> known = Stream.concat(names.stream().map(name -> prefix + name), elsewhere.stream())
                .toList();
        return Suggestions.nearest(key, known, all);
    }

    private Stream<Key> keys(String prefix) {
        return components.stream().flatMap(component -> switch (component.part()) {
            case Group(Schema<?> nested) -> nested.keys(prefix + component.name() + ".");
            case AnyKeys _ ->
                Stream.of(new Key(prefix + component.name(), "any keys, with their values", "{}", component.doc()));
            case Leaf(ValueType leaf, Optional<Value> fallback) ->
                Stream.of(new Key(
                        prefix + component.name(),
                        leaf.description(),
                        fallback.map(value -> String.valueOf(value.plain())).orElse(""),
                        component.doc()));
        });
    }

    private Optional<S> construct(Layer values, String prefix, Problems problems) {
        List<Object> arguments = new ArrayList<>();
        for (Component component : components) {
            String key = prefix + component.name();
            Optional<?> argument =
                    switch (component.part()) {
                        case Group(Schema<?> nested) ->
                            nested.construct(values.section(component.name()), key + ".", problems);
                        case AnyKeys _ -> readMap(values, component.name(), key, problems);
                        case Leaf leaf ->
                            read(leaf.type(), values.get(component.name()).or(leaf::fallback), key, problems);
                    };
            argument.ifPresent(arguments::add);
        }
        if (arguments.size() < components.size()) {
            return Optional.empty();
        }
        try {
            Constructor<S> constructor = type.getDeclaredConstructor(components.stream()
                    .map(component -> component.source().getType())
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return Optional.of(constructor.newInstance(arguments.toArray()));
        } catch (InvocationTargetException e) {
            String section = prefix.isEmpty() ? "" : prefix.substring(0, prefix.length() - 1) + ": ";
            problems.add(section + e.getTargetException().getMessage());
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new BellmanException("Cannot make the settings " + type.getName() + ": " + e, e);
        }
    }

    private static Optional<Object> read(ValueType type, Optional<Value> given, String key, Problems problems) {
        if (given.isEmpty()) {
            problems.add(key + " is required: " + type.description());
        }
        return given.flatMap(value -> {
            try {
                return Optional.of(type.read(value));
            } catch (Numerals.AmbiguousException e) {
                problems.add(key, value.origin(), String.valueOf(e.getMessage()));
                return Optional.empty();
            } catch (IllegalArgumentException e) {
                String found =
                        value instanceof Value.Absent ? "nothing" : Suggestions.quote(String.valueOf(value.plain()));
                problems.add(key, value.origin(), "expected " + type.description() + ", but found " + found);
                return Optional.empty();
            }
        });
    }

    private static Component component(RecordComponent source, Layer defaults) {
        Setting setting = source.getAnnotation(Setting.class);
        if (setting == null) {
            throw new BellmanException(
                    source.getDeclaringRecord().getName() + "." + source.getName() + " lacks @Setting");
        }
        String name = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, source.getName());
        if (source.getType() == Map.class) {
            return new Component(name, source, setting.doc(), new AnyKeys());
        }
        if (source.getType().isRecord() && source.getType() != Schedule.class) {
            Layer nested = Layer.parse(setting.value(), DEFAULT).overriddenBy(defaults.section(name));
            return new Component(
                    name,
                    source,
                    setting.doc(),
                    new Group(new Schema<>(source.getType().asSubclass(Record.class), nested)));
        }
        boolean required = setting.value().isEmpty() && source.getType() != Optional.class;
        Optional<Value> fallback = defaults.get(name)
                .or(() -> required ? Optional.empty() : Optional.of(YamlText.parse(setting.value(), DEFAULT)));
        return new Component(
                name, source, setting.doc(), new Leaf(ValueType.of(source.getGenericType(), setting), fallback));
    }

    private static Object valueOf(RecordComponent component, Record settings) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(settings);
        } catch (ReflectiveOperationException e) {
            throw new BellmanException("Cannot read the setting " + component + ": " + e, e);
        }
    }
}
