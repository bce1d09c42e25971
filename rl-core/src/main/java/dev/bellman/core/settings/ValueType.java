package dev.bellman.core.settings;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.store.yaml.Value;
import java.io.File;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the values of one Java type are read from settings, described and written back. */
record ValueType(String description, Function<Value, Object> reader) {
    private static final Pattern SCHEDULE =
            Pattern.compile("(\\S+)\\s+to\\s+(\\S+)\\s+over\\s+(\\S+)(?:\\s+steps?)?", Pattern.CASE_INSENSITIVE);

    static ValueType of(Type type, Setting setting) {
        if (type instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
            ValueType inner = of(generic.getActualTypeArguments()[0], setting);
            return new ValueType(
                    inner.description + ", or null",
                    value -> value instanceof Value.Absent ? Optional.empty() : Optional.of(inner.read(value)));
        }
        if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
            ValueType inner = of(generic.getActualTypeArguments()[0], setting);
            return new ValueType(
                    "a list [a, b, ...], each " + inner.description,
                    value -> (value instanceof Value.Items list ? list.items() : List.of(value))
                            .stream().map(inner::read).toList());
        }
        if (type == int.class || type == Integer.class) {
            double max = Math.min(setting.max(), Integer.MAX_VALUE);
            return scalar("a whole number" + range(setting), text ->
                    (int) whole(text.text(), Math.max(setting.min(), Integer.MIN_VALUE), max));
        }
        if (type == long.class || type == Long.class) {
            return scalar("a whole number" + range(setting), text -> whole(text.text(), setting.min(), setting.max()));
        }
        if (type == double.class || type == Double.class) {
            return scalar("a number" + range(setting), text -> real(text.text(), setting));
        }
        if (type == boolean.class || type == Boolean.class) {
            return scalar("true or false", text -> truth(text.text()));
        }
        if (type == String.class) {
            return scalar("text", text -> setting.mayNameFile() ? besideSource(text) : text.text());
        }
        if (type == Path.class) {
            return scalar(
                    "a path",
                    text -> text.origin()
                            .folder()
                            .resolve(text.text())
                            .toAbsolutePath()
                            .normalize());
        }
        if (type == Schedule.class) {
            return scalar(
                    "a number" + range(setting) + ", or 'A to B over N steps'", text -> schedule(text.text(), setting));
        }
        if (type instanceof Class<?> choices && choices.isEnum()) {
            Map<String, Object> byName = new LinkedHashMap<>();
            Arrays.stream(choices.getEnumConstants())
                    .forEach(choice -> byName.put(word(((Enum<?>) choice).name()), choice));
            return scalar(
                    "one of " + String.join(", ", byName.keySet()),
                    text -> Optional.ofNullable(byName.get(word(text.text().strip())))
                            .orElseThrow(IllegalArgumentException::new));
        }
        throw new BellmanException("A setting cannot have the type " + type.getTypeName());
    }

    /** A typed value as the plain data that reads back as the same value. */
    static @Nullable Object plain(Object value) {
        return switch (value) {
            case Optional<?> optional -> optional.map(ValueType::plain).orElse(null);
            case List<?> list -> list.stream().map(ValueType::plain).toList();
            case Enum<?> choice -> word(choice.name());
            case Schedule schedule -> schedule.start() == schedule.end() ? schedule.end() : schedule.toString();
            case Path path -> path.toString();
            default -> value;
        };
    }

    /** Throws {@link IllegalArgumentException} if the value is not of this type, or out of its range. */
    Object read(Value value) {
        return reader.apply(value);
    }

    private static ValueType scalar(String description, Function<Value.Text, Object> reader) {
        return new ValueType(description, value -> {
            if (value instanceof Value.Text text) {
                return reader.apply(text);
            }
            throw new IllegalArgumentException();
        });
    }

    private static BigDecimal inRange(BigDecimal number, double min, double max) {
        if (number.doubleValue() < min || number.doubleValue() > max) {
            throw new IllegalArgumentException();
        }
        return number;
    }

    private static double real(String text, Setting setting) {
        return inRange(Numerals.read(text), setting.min(), setting.max()).doubleValue();
    }

    private static long whole(String text, double min, double max) {
        try {
            return inRange(Numerals.readUnambiguous(text), min, max).longValueExact();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static boolean truth(String text) {
        return switch (word(text.strip())) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    private static Schedule schedule(String text, Setting setting) {
        Matcher parts = SCHEDULE.matcher(text.strip());
        return parts.matches()
                ? new Schedule(
                        real(parts.group(1), setting),
                        real(parts.group(2), setting),
                        whole(parts.group(3), 0, Double.MAX_VALUE))
                : Schedule.constant(real(text, setting));
    }

    private static String besideSource(Value.Text text) {
        // Unlike Path, File accepts any text, such as the rows of a map.
        File beside = new File(text.origin().folder().toAbsolutePath().toFile(), text.text());
        return text.origin().folder().isAbsolute() && beside.isFile() ? beside.getPath() : text.text();
    }

    private static String range(Setting setting) {
        boolean low = Double.isFinite(setting.min());
        boolean high = Double.isFinite(setting.max());
        if (low && high) {
            return " from " + brief(setting.min()) + " to " + brief(setting.max());
        }
        return (low ? " of at least " + brief(setting.min()) : "")
                + (high ? " of at most " + brief(setting.max()) : "");
    }

    private static String brief(double bound) {
        return bound == (long) bound ? Long.toString((long) bound) : Double.toString(bound);
    }

    private static String word(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
