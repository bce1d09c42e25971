package dev.bellman.api.space;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where a record's fields lie in its row of floats. First come its numbers, then the length of each list, then its categories, then
 * its images, and then each list's elements, padded with zeros to its bound. An element has its numbers and then its categories.
 */
public final class RecordLayout {
    /** A field with no fields inside it. Its {@code offset} counts from the start of the row, or of the list's element. */
    public record Leaf(String path, Field field, int offset) {
        /** Of one value. */
        public Shape shape() {
            if (field instanceof Field.Numbers numbers) {
                return numbers.shape();
            }
            return field instanceof Field.Image image ? image.shape() : Shape.SCALAR;
        }

        public int end() {
            return offset + shape().size();
        }
    }

    /** A list whose length lies at {@code countOffset}, and whose elements follow each other from {@code offset} on. */
    public record ListLayout(String path, int max, int countOffset, int offset, RecordLayout element) {
        public int end() {
            return offset + max * element.width();
        }
    }

    private static final int MOST_FLOATS = 1 << 24;

    private final List<Leaf> leaves = new ArrayList<>();
    private final List<ListLayout> lists = new ArrayList<>();
    private final Map<String, Field> declared = new LinkedHashMap<>();
    private final int numbers;
    private final int categoriesEnd;
    private final int fixedWidth;
    private int width;

    RecordLayout(String path, Field root) {
        flatten(path, root);
        place(field -> field instanceof Field.Numbers || field instanceof Field.Index);
        int counts = width;
        width += (int)
                declared.values().stream().filter(Field.Items.class::isInstance).count();
        numbers = width;
        place(Field.Category.class::isInstance);
        categoriesEnd = width;
        place(Field.Image.class::isInstance);
        fixedWidth = width;
        declared.forEach((name, field) -> {
            if (field instanceof Field.Items items) {
                RecordLayout element = new RecordLayout(name, items.element());
                require(items.max() >= 1, name, "needs a bound of at least 1, as in @Size(max = 50)");
                require(
                        element.width == element.categoriesEnd && element.lists.isEmpty(),
                        name,
                        "has a list or an image inside its elements; move that out of the list");
                lists.add(new ListLayout(name, items.max(), counts + lists.size(), width, element));
                grow(name, (long) items.max() * element.width);
            }
        });
    }

    /** In the order of their offsets. */
    public List<Leaf> leaves() {
        return Collections.unmodifiableList(leaves);
    }

    /** In the order in which the record declares them. */
    public List<Leaf> declaredLeaves() {
        List<String> order = List.copyOf(declared.keySet());
        return leaves.stream()
                .sorted(Comparator.comparingInt(leaf -> order.indexOf(leaf.path())))
                .toList();
    }

    public List<ListLayout> lists() {
        return Collections.unmodifiableList(lists);
    }

    public Optional<ListLayout> list(String path) {
        return lists.stream().filter(list -> list.path().equals(path)).findFirst();
    }

    /** The floats that are numbers or lengths, which come first. */
    public int numbers() {
        return numbers;
    }

    /** Where the categories end and the images begin. */
    public int categoriesEnd() {
        return categoriesEnd;
    }

    /** The floats before the first list's elements. */
    public int fixedWidth() {
        return fixedWidth;
    }

    public int width() {
        return width;
    }

    int offset(String path) {
        return leaves.stream()
                .filter(leaf -> leaf.path().equals(path))
                .findFirst()
                .orElseThrow()
                .offset();
    }

    static String join(String path, String name) {
        return path.isEmpty() || name.isEmpty() ? path + name : path + "." + name;
    }

    static void require(boolean condition, String path, String problem) {
        if (!condition) {
            throw new InvalidInputException((path.isEmpty() ? "The record" : "The field " + path) + " " + problem);
        }
    }

    private void flatten(String path, Field field) {
        if (field instanceof Field.Group group) {
            require(!group.fields().isEmpty(), path, "has no components");
            group.fields().forEach(inner -> flatten(join(path, inner.name()), inner));
            return;
        }
        require(declared.put(path, field) == null, path, "is declared twice");
        if (field instanceof Field.Category category) {
            require(!category.labels().isEmpty(), path, "has no values");
        } else if (field instanceof Field.Numbers range) {
            require(range.min() <= range.max(), path, "has the empty range " + range.min() + " to " + range.max());
        } else if (field instanceof Field.Image image) {
            require(
                    image.shape().rank() == 2 || image.shape().rank() == 3,
                    path,
                    "needs the shape [height, width] or [height, width, channels]");
        }
    }

    private void place(Predicate<Field> kind) {
        declared.forEach((path, field) -> {
            if (kind.test(field)) {
                Leaf leaf = new Leaf(path, field, width);
                leaves.add(leaf);
                grow(path, leaf.shape().size());
            }
        });
    }

    private void grow(String path, long floats) {
        require(width + floats <= MOST_FLOATS, path, "takes the record past its limit of " + MOST_FLOATS + " numbers");
        width += (int) floats;
    }
}
