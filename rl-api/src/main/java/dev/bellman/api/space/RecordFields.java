package dev.bellman.api.space;

import dev.bellman.api.tensor.Shape;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the fields that a record class implies. */
final class RecordFields {
    private static final int MOST_DEPTH = 16;
    private static final Set<Class<?>> REAL = Set.of(float.class, double.class, Float.class, Double.class);
    private static final Set<Class<?>> WHOLE =
            Set.of(byte.class, short.class, int.class, long.class, Byte.class, Short.class, Integer.class, Long.class);

    private RecordFields() {}

    static List<Field> of(Class<?> type) {
        return of(type, "", 0);
    }

    /** The class of a list component's elements. */
    static Class<?> elementType(RecordComponent list) {
        return list.getGenericType() instanceof ParameterizedType generic
                        && generic.getActualTypeArguments()[0] instanceof Class<?> element
                ? element
                : Object.class;
    }

    /** Refuses a record that cannot hold the values of these fields. */
    static void requireHolds(Class<?> type, List<Field> fields, String path) {
        List<String> names = fields.stream().map(Field::name).toList();
        RecordComponent[] components = type.getRecordComponents();
        RecordLayout.require(
                type.isRecord()
                        && Stream.of(components)
                                .map(RecordComponent::getName)
                                .toList()
                                .equals(names),
                path,
                "must have the components " + names + " in this order, which " + type.getSimpleName() + " has not");
        for (int i = 0; i < components.length; i++) {
            String inner = RecordLayout.join(path, names.get(i));
            if (fields.get(i) instanceof Field.Items items) {
                RecordLayout.require(components[i].getType() == List.class, inner, "must be a List");
                requireHolds(elementType(components[i]), items.element(), inner);
            } else {
                requireHolds(components[i].getType(), fields.get(i), inner);
            }
        }
    }

    private static void requireHolds(Class<?> type, Field field, String path) {
        if (field instanceof Field.Group group) {
            requireHolds(type, group.fields(), path);
        } else if (field instanceof Field.Category category) {
            boolean holds = type == String.class
                    ? !category.isFlag()
                    : !type.isRecord()
                            && single("", type, null, path, 0) instanceof Field.Category own
                            && own.labels().equals(category.labels());
            RecordLayout.require(holds, path, "must have the values " + category.labels() + " in this order");
        } else if (field instanceof Field.Numbers numbers) {
            boolean array = numbers.shape().rank() > 0;
            Class<?> element = array && type.isArray() ? type.getComponentType() : type;
            boolean holds = REAL.contains(element)
                    || (numbers.whole() && (isNumber(element) || (array && element == boolean.class)));
            RecordLayout.require(
                    holds && array == type.isArray() && (!array || element.isPrimitive()),
                    path,
                    "must be " + (numbers.whole() ? "a whole number" : "a float or a double")
                            + (array ? " in a primitive array" : ""));
        } else if (field instanceof Field.Image) {
            RecordLayout.require(type == byte[].class, path, "must be a byte[]");
        } else {
            RecordLayout.require(type == int.class || type == Integer.class, path, "must be an int");
        }
    }

    private static boolean isNumber(Class<?> type) {
        return REAL.contains(type) || WHOLE.contains(type);
    }

    private static List<Field> of(Class<?> type, String path, int depth) {
        RecordLayout.require(
                depth < MOST_DEPTH,
                path,
                "is nested more than " + MOST_DEPTH + " deep; a record cannot contain itself");
        return Stream.of(type.getRecordComponents())
                .map(component -> field(component, RecordLayout.join(path, component.getName()), depth))
                .toList();
    }

    private static Field field(RecordComponent component, String path, int depth) {
        String name = component.getName();
        Class<?> type = component.getType();
        Size size = component.getAnnotation(Size.class);
        Pick pick = component.getAnnotation(Pick.class);
        Range range = component.getAnnotation(Range.class);
        if (pick != null) {
            RecordLayout.require(type == int.class || type == Integer.class, path, "has @Pick, so it must be an int");
            return new Field.Index(name, pick.value());
        }
        if (type == List.class) {
            RecordLayout.require(size != null, path, "is a list, and needs its bound, as in @Size(max = 50)");
            return new Field.Items(
                    name, Objects.requireNonNull(size).max(), single("", elementType(component), range, path, depth));
        }
        if (!type.isArray()) {
            return single(name, type, range, path, depth);
        }
        Class<?> element = type.getComponentType();
        RecordLayout.require(
                element.isPrimitive() && element != char.class,
                path,
                "is a " + type.getSimpleName() + "; use a flat array of numbers, or a List with @Size(max = ...)");
        int[] dims = size == null ? new int[0] : size.value();
        RecordLayout.require(
                dims.length > 0 && IntStream.of(dims).allMatch(dim -> dim > 0),
                path,
                "is an array, and needs its length, as in @Size(24)");
        if (element == boolean.class) {
            return new Field.Numbers(name, Shape.of(dims), true, 0, 1);
        } else if (element == byte.class && dims.length > 1) {
            return new Field.Image(name, Shape.of(dims));
        }
        requireRoom(type, range, path);
        return numbers(name, Shape.of(dims), !REAL.contains(element), range);
    }

    private static Field single(String name, Class<?> type, @Nullable Range range, String path, int depth) {
        if (type == boolean.class || type == Boolean.class) {
            return Field.flag(name);
        } else if (type.isEnum()) {
            return new Field.Category(
                    name,
                    Stream.of(type.getEnumConstants())
                            .map(constant -> ((Enum<?>) constant).name())
                            .toList());
        } else if (type.isRecord()) {
            return new Field.Group(name, of(type, path, depth + 1));
        }
        RecordLayout.require(
                isNumber(type),
                path,
                "has the type " + type.getSimpleName()
                        + ", which cannot be used. Use a number, a boolean, an enum, an array of numbers, a record or a List of these");
        requireRoom(type, range, path);
        return numbers(name, Shape.SCALAR, WHOLE.contains(type), range);
    }

    /** Refuses a range whose values would wrap around in a narrow type. */
    private static void requireRoom(Class<?> type, @Nullable Range range, String path) {
        boolean bytes = type == byte.class || type == Byte.class || type == byte[].class;
        boolean shorts = type == short.class || type == Short.class || type == short[].class;
        if (range != null && (bytes || shorts)) {
            int least = bytes ? Byte.MIN_VALUE : Short.MIN_VALUE;
            int most = type == byte[].class && range.min() >= 0 ? 255 : -least - 1;
            RecordLayout.require(
                    range.min() >= least && range.max() <= most,
                    path,
                    "has a @Range that a " + type.getSimpleName() + " cannot hold; use int");
        }
    }

    private static Field numbers(String name, Shape shape, boolean whole, @Nullable Range range) {
        return new Field.Numbers(
                name,
                shape,
                whole,
                range == null ? Double.NEGATIVE_INFINITY : range.min(),
                range == null ? Double.POSITIVE_INFINITY : range.max());
    }
}
