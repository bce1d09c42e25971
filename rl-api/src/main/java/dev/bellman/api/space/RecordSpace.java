package dev.bellman.api.space;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The space of a record, or of maps with the same {@link Field fields}. A value lies in one row of floats, as its {@link #layout}
 * says, so memories and checkpoints need know nothing of records. Two spaces with the same fields are equal.
 *
 * @param <T> the record, or a map
 */
public final class RecordSpace<T> implements ActionSpace<T> {
    private static final ClassValue<RecordSpace<?>> BY_CLASS = new ClassValue<>() {
        @Override
        protected RecordSpace<?> computeValue(Class<?> type) {
            return new RecordSpace<>(RecordFields.of(type), type);
        }
    };

    private final List<Field> fields;
    private final Class<?> javaType;
    private final RecordLayout layout;
    private final Codec codec;
    private final Shape shape;

    private RecordSpace(List<Field> fields, Class<?> javaType) {
        Field.Group root = new Field.Group("", fields);
        this.fields = root.fields();
        this.javaType = javaType;
        layout = new RecordLayout("", root);
        codec = Codec.of(root, "", javaType, Object.class, layout);
        shape = Shape.of(layout.width());
    }

    @SuppressWarnings("unchecked") // It was made for this class.
    static <T extends Record> RecordSpace<T> of(Class<T> type) {
        return (RecordSpace<T>) BY_CLASS.get(type);
    }

    static RecordSpace<Map<String, Object>> of(List<Field> fields) {
        return new RecordSpace<>(fields, Map.class);
    }

    public List<Field> fields() {
        return fields;
    }

    public RecordLayout layout() {
        return layout;
    }

    /** The record's class, or {@code Map}. */
    public Class<?> javaType() {
        return javaType;
    }

    /**
     * These fields as a record with the same components in the same order, which needs no annotations. Throws
     * {@link dev.bellman.api.InvalidInputException} with the path of one that differs.
     */
    public <R extends Record> RecordSpace<R> as(Class<R> type) {
        RecordFields.requireHolds(type, fields, "");
        return new RecordSpace<>(fields, type);
    }

    /** This space, once its fields are known to suit an action. */
    public RecordSpace<T> asActions() {
        layout.lists()
                .forEach(list -> RecordLayout.require(
                        false,
                        list.path(),
                        "is a list, which an action cannot hold; use an array with @Size and @Range"));
        for (RecordLayout.Leaf leaf : layout.leaves()) {
            RecordLayout.require(
                    !(leaf.field() instanceof Field.Image), leaf.path(), "is an image, which an action cannot hold");
            if (leaf.field() instanceof Field.Numbers numbers && numbers.whole()) {
                RecordLayout.require(
                        Double.isFinite(numbers.max() - numbers.min()),
                        leaf.path(),
                        "is a whole number in an action, and needs @Range or @Pick");
                RecordLayout.require(
                        numbers.min() == (int) (float) numbers.min() && numbers.max() == (int) (float) numbers.max(),
                        leaf.path(),
                        "needs whole bounds within 16 million");
                RecordLayout.require(
                        numbers.max() - numbers.min() < ActionParts.MOST_CHOICES,
                        leaf.path(),
                        "has more than " + ActionParts.MOST_CHOICES + " values; make it a float and round it");
            }
        }
        return this;
    }

    /** Whether the two differ in nothing but the bounds of their lists, so that one network serves both. */
    public boolean sameButForBounds(RecordSpace<?> other) {
        return unbounded(new Field.Group("", fields)).equals(unbounded(new Field.Group("", other.fields)));
    }

    @Override
    public DataType type() {
        return DataType.FLOAT;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public boolean contains(T value) {
        try {
            write(value, batch(1), 0);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Its lists are not empty, and a pick is 0. */
    @Override
    public T sample(RandomGenerator random) {
        Tensor row = batch(1);
        sample(layout, row.floats(), 0, random);
        return read(row, 0);
    }

    @Override
    public void write(T value, Tensor batch, int row) {
        Codec.write(codec, "", value, batch.floats(), row * layout.width());
    }

    @Override
    @SuppressWarnings("unchecked") // The codec makes values of this space's type.
    public T read(Tensor batch, int row) {
        return (T) codec.read(batch.floats(), row * layout.width());
    }

    @Override
    public List<Element> elements() {
        List<Element> elements = new ArrayList<>(elements(layout, 0));
        for (RecordLayout.ListLayout list : layout.lists()) {
            elements.add(new Element("the length of " + list.path(), list.countOffset(), List.of(), true));
            elements.addAll(elements(list.element(), list.offset()));
        }
        return elements;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecordSpace<?> space && fields.equals(space.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return (javaType.isRecord() ? javaType.getSimpleName() : "Record") + describe(new Field.Group("", fields));
    }

    private static String describe(Field field) {
        if (field instanceof Field.Group group) {
            return field.name()
                    + group.fields().stream().map(RecordSpace::describe).collect(Collectors.joining(", ", "(", ")"));
        } else if (field instanceof Field.Items items) {
            return field.name() + "[up to " + items.max() + "]" + describe(items.element());
        } else if (field instanceof Field.Category category && !category.isFlag()) {
            return field.name() + category.labels().stream().collect(Collectors.joining("|", "{", "}"));
        }
        Shape shape = new RecordLayout.Leaf("", field, 0).shape();
        return field.name() + (shape.rank() == 0 ? "" : shape);
    }

    private static Field unbounded(Field field) {
        if (field instanceof Field.Group group) {
            return new Field.Group(
                    field.name(),
                    group.fields().stream().map(RecordSpace::unbounded).toList());
        }
        return field instanceof Field.Items items ? new Field.Items(field.name(), 0, items.element()) : field;
    }

    private static List<Element> elements(RecordLayout layout, int base) {
        return layout.declaredLeaves().stream()
                .filter(leaf -> !(leaf.field() instanceof Field.Image))
                .flatMap(leaf -> IntStream.range(0, leaf.shape().size())
                        .mapToObj(i -> new Element(
                                leaf.path() + (leaf.shape().rank() == 0 ? "" : "[" + i + "]"),
                                base + leaf.offset() + i,
                                leaf.field() instanceof Field.Category category ? category.labels() : List.of(),
                                !(leaf.field() instanceof Field.Numbers numbers) || numbers.whole())))
                .toList();
    }

    private static void sample(RecordLayout layout, float[] row, int base, RandomGenerator random) {
        for (RecordLayout.Leaf leaf : layout.leaves()) {
            for (int i = leaf.offset(); i < leaf.end(); i++) {
                row[base + i] = (float) sample(leaf.field(), random);
            }
        }
        for (RecordLayout.ListLayout list : layout.lists()) {
            row[list.countOffset()] = 1 + random.nextInt(list.max());
            for (int i = 0; i < row[list.countOffset()]; i++) {
                sample(list.element(), row, list.offset() + i * list.element().width(), random);
            }
        }
    }

    private static double sample(Field field, RandomGenerator random) {
        if (field instanceof Field.Category category) {
            return random.nextInt(category.labels().size());
        } else if (field instanceof Field.Numbers numbers) {
            double width = numbers.max() - numbers.min() + (numbers.whole() ? 1 : 0);
            double value =
                    Double.isFinite(width) ? numbers.min() + width * random.nextDouble() : 3 * random.nextGaussian();
            return Math.min(numbers.max(), Math.max(numbers.min(), numbers.whole() ? Math.floor(value) : value));
        }
        return field instanceof Field.Image ? random.nextInt(256) : 0;
    }
}
