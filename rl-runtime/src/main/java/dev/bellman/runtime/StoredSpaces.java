package dev.bellman.runtime;

import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.runtime.program.Decoder;
import dev.bellman.runtime.program.SpaceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads a policy file's spaces, and binds them to the caller's types. */
final class StoredSpaces {
    private static final int MOST_AXES = 32;
    private static final int MOST_DEPTH = 32;

    private StoredSpaces() {}

    static Space<?> read(Decoder in) {
        SpaceKind kind = in.choice(SpaceKind.values());
        if (kind == SpaceKind.DISCRETE) {
            return new Discrete(in.count(Integer.MAX_VALUE));
        } else if (kind == SpaceKind.RECORD) {
            return Space.of(fields(in, 0));
        }
        Shape shape = Shape.of(in.ints(MOST_AXES));
        return kind == SpaceKind.BYTES
                ? new Bytes(shape)
                : new Box(shape, in.floats(shape.size()), in.floats(shape.size()));
    }

    /** The space whose values are of that type. {@code verb} says what the policy does with them. */
    static Space<?> typed(Space<?> space, Class<?> type, String verb) {
        if (space instanceof RecordSpace<?> record) {
            if (type.isRecord()) {
                return record.as(type.asSubclass(Record.class));
            } else if (type != Map.class) {
                throw new IllegalArgumentException(
                        "The policy " + verb + " a record or a Map, not " + type.getSimpleName() + ": " + space);
            }
            return space;
        }
        Class<?> own = space instanceof Discrete ? Integer.class : space instanceof Box ? float[].class : byte[].class;
        if (type != own) {
            throw new IllegalArgumentException(
                    "The policy " + verb + " " + own.getSimpleName() + ", not " + type.getSimpleName());
        }
        return space;
    }

    private static List<Field> fields(Decoder in, int depth) {
        List<Field> fields = new ArrayList<>();
        for (int left = in.length(); left > 0; left--) {
            fields.add(field(in, depth));
        }
        return fields;
    }

    private static Field field(Decoder in, int depth) {
        Objects.checkIndex(depth, MOST_DEPTH);
        String name = in.text();
        SpaceKind kind = in.choice(SpaceKind.values());
        return switch (kind) {
            case NUMBERS ->
                new Field.Numbers(name, Shape.of(in.ints(MOST_AXES)), in.flag(), in.doubleValue(), in.doubleValue());
            case CATEGORY -> new Field.Category(name, labels(in));
            case PICK -> new Field.Index(name, in.text());
            case BYTES -> new Field.Image(name, Shape.of(in.ints(MOST_AXES)));
            case RECORD -> new Field.Group(name, fields(in, depth + 1));
            case LIST -> new Field.Items(name, in.count(Integer.MAX_VALUE), field(in, depth + 1));
            case DISCRETE, BOX -> throw new IllegalArgumentException("a field cannot be " + kind);
        };
    }

    private static List<String> labels(Decoder in) {
        List<String> labels = new ArrayList<>();
        for (int left = in.length(); left > 0; left--) {
            labels.add(in.text());
        }
        return labels;
    }
}
