package dev.bellman.api.space;

import dev.bellman.api.tensor.Shape;
import java.util.List;

/**
 * One component of a record observation or action. A record class implies its fields. Without a class, a value is a map from each
 * field's name to what its kind says below.
 */
public sealed interface Field {
    String name();

    /**
     * A {@link Number}, or with a shape a {@code float[]}. Bounds matter only in an action, where a whole number needs them; it is then
     * given as an {@code Integer}.
     */
    record Numbers(String name, Shape shape, boolean whole, double min, double max) implements Field {}

    /** One of the labels, as a {@code String}. With the labels {@code false} and {@code true}, a {@code Boolean}. */
    record Category(String name, List<String> labels) implements Field {
        public Category {
            labels = List.copyOf(labels);
        }

        boolean isFlag() {
            return labels.equals(List.of("false", "true"));
        }
    }

    /** In an action: an {@code Integer} index into the observation's list of that path. */
    record Index(String name, String list) implements Field {}

    /** A {@code byte[]} of the shape {@code [height, width]} or {@code [height, width, channels]}. */
    record Image(String name, Shape shape) implements Field {}

    /** A map of its own. */
    record Group(String name, List<Field> fields) implements Field {
        public Group {
            fields = List.copyOf(fields);
        }
    }

    /** A {@code List} of up to {@code max} values of {@code element}, whose name is empty. It holds no list and no image. */
    record Items(String name, int max, Field element) implements Field {}

    static Field number(String name) {
        return numbers(name);
    }

    static Field numbers(String name, int... dims) {
        return new Numbers(name, Shape.of(dims), false, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    static Field real(String name, double min, double max) {
        return new Numbers(name, Shape.SCALAR, false, min, max);
    }

    static Field whole(String name, int min, int max) {
        return new Numbers(name, Shape.SCALAR, true, min, max);
    }

    static Field flag(String name) {
        return category(name, "false", "true");
    }

    static Field category(String name, String... labels) {
        return new Category(name, List.of(labels));
    }

    static Field pick(String name, String list) {
        return new Index(name, list);
    }

    static Field image(String name, int... dims) {
        return new Image(name, Shape.of(dims));
    }

    static Field group(String name, Field... fields) {
        return new Group(name, List.of(fields));
    }

    /** A list of maps with these fields. */
    static Field list(String name, int max, Field... fields) {
        return new Items(name, max, group("", fields));
    }
}
