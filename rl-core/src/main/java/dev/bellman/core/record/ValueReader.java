package dev.bellman.core.record;

import com.google.common.primitives.Doubles;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Numerals;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.core.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value of a space from some columns of the present row. Their numbers follow each other, in the order in which a record declares
 * its fields. But columns that are named as those fields may come in any order, and hold nested records and lists; and one column alone
 * holds a record's whole row, as a recording has it.
 */
final class ValueReader {
    /** What one number of a row may be. */
    private record Slot(boolean whole, double min, double max, Labels labels) {
        static final Slot ANY = new Slot(false, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        Slot(boolean whole, double min, double max) {
            this(whole, min, max, Labels.NONE);
        }

        static Slot below(int count) {
            return new Slot(true, 0, count - 1);
        }

        static Slot below(int count, List<String> labels) {
            return new Slot(true, 0, count - 1, new Labels(labels));
        }
    }

    private final LogFile file;
    private final int[] columns;
    private final Space<?> space;
    private final Tensor target;
    private final Slot[] slots;
    /** Where in the row each of the columns' numbers goes. */
    private final int[] order;

    private final boolean byFields;
    private final Consumer<@Nullable Object> flat = this::putAll;
    private final DoubleConsumer numbers = this::put;
    private final Consumer<String> words = this::put;
    /** Whether the cell is a record's whole row, in which a category is its index. */
    private boolean wholeRow;

    private int count;
    private int end;

    /**
     * Reads into the one row of {@code target}.
     *
     * @param labels the words for the values of a discrete space
     * @param bounded whether real numbers must keep to their range, as an action's do
     */
    ValueReader(LogFile file, int[] given, Space<?> space, Tensor target, List<String> labels, boolean bounded) {
        this.file = file;
        this.space = space;
        this.target = target;
        slots = slots(space, labels, bounded);
        Optional<int[]> fields = Optional.empty();
        Optional<int[]> elements = Optional.empty();
        int[] places = IntStream.range(0, slots.length).toArray();
        if (space instanceof RecordSpace<?> record) {
            fields = arranged(given, record.fields().stream().map(Field::name).toList());
            if (fields.isEmpty() && given.length > 1) {
                if (!record.layout().lists().isEmpty()) {
                    throw file.refusal(
                            "a record with lists needs a column for each of its fields, of the same name: " + record);
                }
                elements = arranged(
                        given,
                        record.elements().stream().map(Space.Element::name).toList());
                places = record.layout().declaredLeaves().stream()
                        .flatMapToInt(leaf -> IntStream.range(leaf.offset(), leaf.end()))
                        .toArray();
            }
        }
        byFields = fields.isPresent();
        columns = fields.orElse(elements.orElse(given));
        order = places;
        try {
            file.table().requireLayout(columns[0], columns.length == 1 ? space.shape() : Shape.SCALAR);
        } catch (IllegalArgumentException e) {
            throw file.refusal("the column " + file.name(columns[0]) + " " + e.getMessage());
        }
    }

    /** The lists of names under which a file may hold a value of this space, though no setting names them. */
    static Stream<List<String>> ownNames(Space<?> space) {
        return space instanceof RecordSpace<?> record
                ? Stream.of(
                        record.fields().stream().map(Field::name).toList(),
                        record.elements().stream().map(Space.Element::name).toList())
                : Stream.empty();
    }

    void read() {
        if (byFields) {
            RecordSpace<?> record = (RecordSpace<?>) space;
            Arrays.fill(target.floats(), 0);
            for (int i = 0; i < columns.length; i++) {
                Field field = record.fields().get(i);
                file.with(columns[i], cell -> putField(field, field.name(), cell, record.layout(), 0));
            }
            return;
        }
        count = 0;
        end = slots.length;
        for (int column : columns) {
            file.with(column, flat);
        }
        if (count != end) {
            throw file.refusal(
                    columns[columns.length - 1],
                    (columns.length == 1 ? "" : "with those before it ") + wrongCount(count, end, space.shape()));
        }
    }

    /** Refuses the value that was read. */
    InvalidInputException refusal(String problem) {
        return file.refusal(columns[0], problem);
    }

    private Optional<int[]> arranged(int[] given, List<String> names) {
        List<String> own =
                IntStream.of(given).mapToObj(file::name).map(Table::fold).toList();
        List<String> wanted = names.stream().map(Table::fold).toList();
        return own.size() == wanted.size() && own.containsAll(wanted)
                ? Optional.of(wanted.stream()
                        .mapToInt(name -> given[own.indexOf(name)])
                        .toArray())
                : Optional.empty();
    }

    private void putAll(@Nullable Object cell) {
        if (cell instanceof byte[] bytes && space instanceof Bytes && columns.length == 1 && bytes.length == end) {
            System.arraycopy(bytes, 0, target.bytes(), 0, end);
            count = end;
            return;
        }
        wholeRow = space instanceof RecordSpace && columns.length == 1 && !(cell instanceof Number);
        requireNesting(cell, 0);
        LogFile.flatten(cell, numbers, words);
    }

    /** A cell may be flat, or nested axis by axis. */
    private void requireNesting(@Nullable Object cell, int axis) {
        Shape shape = space.shape();
        if (axis + 1 < shape.rank()
                && cell instanceof List<?> items
                && !items.isEmpty()
                && !(items.getFirst() instanceof Number)) {
            if (items.size() != shape.dim(axis)) {
                throw new IllegalArgumentException(wrongCount(items.size(), shape.dim(axis), shape));
            }
            items.forEach(item -> requireNesting(item, axis + 1));
        }
    }

    private void putField(Field field, String path, @Nullable Object cell, RecordLayout layout, int base) {
        if (field instanceof Field.Group group) {
            if (!(cell instanceof Map<?, ?> members)) {
                throw new IllegalArgumentException("has no fields where " + path + " needs them");
            }
            for (Field inner : group.fields()) {
                Object member = members.keySet().stream()
                        .filter(key -> Table.fold(key.toString()).equals(Table.fold(inner.name())))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("has no field " + inner.name()));
                putField(inner, path + "." + inner.name(), members.get(member), layout, base);
            }
        } else if (field instanceof Field.Items items) {
            RecordLayout.ListLayout list = layout.list(path).orElseThrow();
            List<?> elements =
                    cell instanceof double[] all ? Doubles.asList(all) : cell instanceof List<?> all ? all : null;
            if (elements == null || elements.size() > list.max()) {
                throw new IllegalArgumentException("needs a list of up to " + list.max() + " for " + path);
            }
            target.floats()[list.countOffset()] = elements.size();
            for (int i = 0; i < elements.size(); i++) {
                putField(
                        items.element(),
                        path,
                        elements.get(i),
                        list.element(),
                        list.offset() + i * list.element().width());
            }
        } else {
            RecordLayout.Leaf leaf = layout.leaves().stream()
                    .filter(each -> each.path().equals(path))
                    .findFirst()
                    .orElseThrow();
            count = base + leaf.offset();
            end = base + leaf.end();
            LogFile.flatten(cell, numbers, words);
            if (count != end) {
                throw new IllegalArgumentException(
                        wrongCount(count - base - leaf.offset(), leaf.shape().size(), leaf.shape()));
            }
        }
    }

    private void put(double number) {
        Labels labels = labels();
        store(
                wholeRow || !labels.hasNumbers()
                        ? number
                        : labels.indexOf(number).orElseThrow(() -> unknown(LogFile.plain(number), labels)));
    }

    private void put(String word) {
        Labels labels = labels();
        store(labels.indexOf(word).orElseThrow(() -> unknown(word, labels)));
    }

    private Labels labels() {
        return count < end ? slots[order[count]].labels() : Labels.NONE;
    }

    private IllegalArgumentException unknown(String word, Labels labels) {
        String needed = !labels.isEmpty()
                ? "one of " + labels
                : target.type() == DataType.BYTE && !(space instanceof Bytes) ? "true or false" : "a number";
        return new IllegalArgumentException("holds " + Suggestions.quote(word) + ", not " + needed
                + (space instanceof Discrete && labels.isEmpty() && target.type() == DataType.INT
                        ? ". For actions that are words, list them from action 0 on with data.action_labels=[A, B]"
                        : ""));
    }

    private void store(double number) {
        if (count++ >= end) {
            return;
        }
        int at = order[count - 1];
        Slot slot = slots[at];
        double slack = slot.whole() ? 0 : (slot.max() - slot.min()) / 2;
        if (number < slot.min() - slack
                || number > slot.max() + slack
                || (slot.whole() && number != Math.rint(number))) {
            throw new IllegalArgumentException(
                    "holds " + LogFile.plain(number) + ", not a " + (slot.whole() ? "whole " : "") + "number"
                            + (Double.isFinite(slot.max() - slot.min())
                                    ? " from " + Numerals.brief(slot.min()) + " to " + Numerals.brief(slot.max())
                                    : ""));
        }
        switch (target.type()) {
            // A logged action a little outside its range was clipped by the environment.
            case FLOAT -> target.floats()[at] = (float) Math.clamp(number, slot.min(), slot.max());
            case INT -> target.ints()[at] = (int) number;
            case BYTE -> target.bytes()[at] = (byte) number;
        }
    }

    private static String wrongCount(int found, int expected, Shape shape) {
        return "has " + found + " values where "
                + (shape.rank() == 0 ? "one number is needed" : "the shape " + shape + " needs " + expected);
    }

    private static Slot[] slots(Space<?> space, List<String> labels, boolean bounded) {
        Slot[] slots = new Slot[space.shape().size()];
        Arrays.fill(slots, Slot.ANY);
        switch (space) {
            case Discrete(int values) -> slots[0] = Slot.below(values, labels);
            case Bytes _ -> Arrays.fill(slots, Slot.below(256));
            case Box box -> Arrays.setAll(slots, i -> bounded ? new Slot(false, box.low(i), box.high(i)) : Slot.ANY);
            case RecordSpace<?> record -> describe(record.layout(), 0, bounded, slots);
        }
        return slots;
    }

    private static void describe(RecordLayout layout, int base, boolean bounded, Slot[] slots) {
        for (RecordLayout.Leaf leaf : layout.leaves()) {
            Slot slot =
                    switch (leaf.field()) {
                        case Field.Category category ->
                            Slot.below(category.labels().size(), category.labels());
                        case Field.Numbers range when bounded -> new Slot(range.whole(), range.min(), range.max());
                        case Field.Numbers range -> new Slot(range.whole(), Slot.ANY.min(), Slot.ANY.max());
                        case Field.Index _ -> Slot.below(Integer.MAX_VALUE);
                        default -> Slot.below(256);
                    };
            Arrays.fill(slots, base + leaf.offset(), base + leaf.end(), slot);
        }
        for (RecordLayout.ListLayout list : layout.lists()) {
            slots[list.countOffset()] = Slot.below(list.max() + 1);
            for (int i = 0; i < list.max(); i++) {
                describe(list.element(), list.offset() + i * list.element().width(), bounded, slots);
            }
        }
    }
}
