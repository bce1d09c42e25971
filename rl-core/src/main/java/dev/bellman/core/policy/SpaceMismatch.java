package dev.bellman.core.policy;

import com.google.common.collect.ImmutableMap;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Spaces;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says why a policy's network cannot serve other spaces. Masks, and the bounds of observations and of lists, do not count. */
public final class SpaceMismatch {
    private SpaceMismatch() {}

    /** A clause that names the first field which differs, or empty. */
    public static Optional<String> of(Spaces stored, Spaces present) {
        return of("observation", stored.observations(), present.observations(), false)
                .or(() -> of("action", stored.actions(), present.actions(), true));
    }

    private static Optional<String> of(String what, Space<?> stored, Space<?> present, boolean bounds) {
        List<Map.Entry<String, String>> before = parts(stored, bounds);
        List<Map.Entry<String, String>> now = parts(present, bounds);
        if (before.equals(now)) {
            return Optional.empty();
        }
        if (stored instanceof RecordSpace != present instanceof RecordSpace
                || (!stored.shape().equals(present.shape()) && !(stored instanceof RecordSpace))) {
            return Optional.of("its " + what + "s are " + stored + ", and this run's are " + present);
        }
        Map<String, String> own = ImmutableMap.copyOf(before);
        Map<String, String> theirs = ImmutableMap.copyOf(now);
        return Stream.concat(theirs.keySet().stream(), own.keySet().stream())
                .filter(name -> !Objects.equals(own.get(name), theirs.get(name)))
                .findFirst()
                .map(name -> "the " + what + name + " is " + own.getOrDefault(name, "missing") + " there, and "
                        + theirs.getOrDefault(name, "missing") + " here")
                .or(() -> Optional.of("the " + what + "'s fields are in another order: " + stored + " there, and "
                        + present + " here"));
    }

    /** Each part's name and what it is, in order. */
    private static List<Map.Entry<String, String>> parts(Space<?> space, boolean bounds) {
        return switch (space) {
            case RecordSpace<?> record -> fields(record.layout(), bounds).toList();
            case Box box
            when bounds ->
                IntStream.range(0, box.shape().size())
                        .mapToObj(i -> Map.entry("'s element " + i, range(box.low(i), box.high(i))))
                        .toList();
            default -> List.of(Map.entry("", space.toString()));
        };
    }

    private static Stream<Map.Entry<String, String>> fields(RecordLayout layout, boolean bounds) {
        return Stream.concat(
                layout.declaredLeaves().stream()
                        .map(leaf -> Map.entry("'s field " + leaf.path(), describe(leaf, bounds))),
                layout.lists().stream()
                        .flatMap(list -> fields(list.element(), bounds)
                                .map(field -> Map.entry(field.getKey() + " (in a list)", field.getValue()))));
    }

    private static String describe(RecordLayout.Leaf leaf, boolean bounds) {
        return switch (leaf.field()) {
            case Field.Category category -> "one of " + category.labels();
            case Field.Index index -> "a pick from " + index.list();
            case Field.Numbers numbers ->
                (leaf.shape().rank() == 0 ? "a number" : "numbers " + leaf.shape())
                        + (bounds ? (numbers.whole() ? ", whole, " : " ") + range(numbers.min(), numbers.max()) : "");
            default -> "an image " + leaf.shape();
        };
    }

    private static String range(double low, double high) {
        return "from " + (float) low + " to " + (float) high;
    }
}
