package dev.bellman.api.space;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A record action as a sequence of single choices, in the order in which the record declares them. It says which values each may
 * take, given an observation, the parts before it and the environment's {@link Constrained constraints}.
 */
public final class ActionParts {
    /** The most values of a whole number, and the most combinations that are treated as one discrete action. */
    public static final int MOST_CHOICES = 4096;

    private static final int MOST_QUESTIONS = 1_000_000;

    /**
     * One choice.
     *
     * @param column where its value lies in an action's row
     * @param count its values, of which the first is {@code low}: a list's bound for a pick, and 0 for a real number
     * @param maskOffset where its values start in a row of masks
     * @param list for a pick, the list that it indexes
     */
    public record Part(
            String name,
            Field field,
            int column,
            int count,
            float low,
            float high,
            int maskOffset,
            RecordLayout.@Nullable ListLayout list) {
        public boolean isReal() {
            return count == 0;
        }

        /** The values that exist at an observation. */
        int count(Tensor observations, int row) {
            return list == null
                    ? count
                    : (int) observations.floats()[row * observations.rowSize() + list.countOffset()];
        }
    }

    private final RecordSpace<?> space;
    private final List<Part> parts;
    private final int maskWidth;
    private final Shape oneRow;

    /** Throws {@link InvalidInputException} if a pick names no list of the observations. */
    public ActionParts(Space<?> observations, RecordSpace<?> space) {
        this.space = space.asActions();
        oneRow = space.shape().prepend(1);
        List<Part> found = new ArrayList<>();
        int offset = 0;
        for (RecordLayout.Leaf leaf : space.layout().declaredLeaves()) {
            for (int i = 0; i < leaf.shape().size(); i++) {
                Part part = part(observations, leaf, i, offset);
                found.add(part);
                offset += part.count();
            }
        }
        parts = List.copyOf(found);
        maskWidth = offset;
    }

    public RecordSpace<?> space() {
        return space;
    }

    public List<Part> parts() {
        return parts;
    }

    /** The values of all parts together. */
    public int maskWidth() {
        return maskWidth;
    }

    /**
     * The plain space that holds exactly these actions, if there is one: a box for real numbers alone, and for other parts alone
     * an index of their combinations, in which the last part runs fastest.
     */
    public Optional<ActionSpace<?>> flat() {
        if (maskWidth == 0) {
            float[] low = new float[parts.size()];
            float[] high = new float[low.length];
            parts.forEach(part -> {
                low[part.column()] = part.low();
                high[part.column()] = part.high();
            });
            return Optional.of(Box.of(low, high));
        }
        double combinations = parts.stream().mapToDouble(Part::count).reduce(1, (a, b) -> a * b);
        return combinations > 0 && (combinations <= MOST_CHOICES || parts.size() == 1)
                ? Optional.of(new Discrete((int) combinations))
                : Optional.empty();
    }

    /** The index of a row's action in the {@link #flat} discrete space. */
    public int index(Tensor actions, int row) {
        int index = 0;
        for (Part part : parts) {
            index = index * part.count() + (int) (actions.floats()[row * parts.size() + part.column()] - part.low());
        }
        return index;
    }

    /** Writes the action of that index into a row. */
    public void writeIndexed(int index, Tensor actions, int row) {
        int left = index;
        for (int i = parts.size() - 1; i >= 0; i--) {
            Part part = parts.get(i);
            actions.floats()[row * parts.size() + part.column()] = part.low() + (left % part.count());
            left /= part.count();
        }
    }

    /**
     * Writes which values of one part some legal action has, after the parts before it in that row of {@code actions}.
     * Returns whether there is any.
     */
    public boolean writeMask(
            int part,
            Tensor observations,
            Tensor actions,
            int row,
            @Nullable Constrained<?> constraints,
            Tensor masks) {
        Search search = new Search(observations, row, constraints);
        for (Part earlier : parts.subList(0, part)) {
            if (!earlier.isReal()) {
                search.action.floats()[earlier.column()] = actions.floats()[row * parts.size() + earlier.column()];
            }
        }
        return search.writeMask(
                part, masks.bytes(), row * masks.rowSize() + parts.get(part).maskOffset());
    }

    /** Likewise for every index of the {@link #flat} discrete space. */
    public boolean writeFlatMask(Tensor observations, int row, @Nullable Constrained<?> constraints, Tensor masks) {
        Arrays.fill(masks.bytes(), row * masks.rowSize(), (row + 1) * masks.rowSize(), (byte) 0);
        return new Search(observations, row, constraints).markAll(0, 0, masks.bytes(), row * masks.rowSize());
    }

    /** A legal action whose every part is uniform over its legal values, or empty if there is none. */
    public Optional<Object> sample(
            Tensor observations, int row, @Nullable Constrained<?> constraints, RandomGenerator random) {
        Search search = new Search(observations, row, constraints);
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            if (!part.isReal()) {
                Tensor mask = Tensor.zeros(DataType.BYTE, Shape.of(1, part.count()));
                if (!search.writeMask(i, mask.bytes(), 0)) {
                    return Optional.empty();
                }
                search.action.floats()[part.column()] = part.low() + Choices.uniform(part.count(), mask, 0, random);
            }
        }
        parts.stream()
                .filter(Part::isReal)
                .forEach(part -> search.action.floats()[part.column()] =
                        Box.of(part.low(), part.high(), 1).sample(random)[0]);
        return Optional.of(space.read(search.action, 0));
    }

    private static Part part(Space<?> observations, RecordLayout.Leaf leaf, int element, int maskOffset) {
        String name = leaf.path() + (leaf.shape().rank() == 0 ? "" : "[" + element + "]");
        Field field = leaf.field();
        int column = leaf.offset() + element;
        if (field instanceof Field.Numbers numbers) {
            int count = numbers.whole() ? (int) (numbers.max() - numbers.min()) + 1 : 0;
            return new Part(name, field, column, count, (float) numbers.min(), (float) numbers.max(), maskOffset, null);
        } else if (field instanceof Field.Category category) {
            return new Part(
                    name,
                    field,
                    column,
                    category.labels().size(),
                    0,
                    category.labels().size() - 1,
                    maskOffset,
                    null);
        }
        String path = ((Field.Index) field).list();
        List<RecordLayout.ListLayout> lists =
                observations instanceof RecordSpace<?> record ? record.layout().lists() : List.of();
        RecordLayout.ListLayout list = lists.stream()
                .filter(each -> each.path().equals(path))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("The field " + name + " picks from " + path
                        + ", which is no list of the observation. Its lists are "
                        + lists.stream().map(RecordLayout.ListLayout::path).toList() + "."));
        return new Part(name, field, column, list.max(), 0, list.max() - 1, maskOffset, list);
    }

    /** A depth-first search for legal actions at one observation. */
    private final class Search {
        final Tensor action = Tensor.zeros(DataType.FLOAT, oneRow);
        private final int[] counts = new int[parts.size()];
        private final @Nullable Constrained<Object> constraints;
        private final boolean possible;
        private int questions;

        @SuppressWarnings("unchecked") // They are asked only about values of the action space.
        Search(Tensor observations, int row, @Nullable Constrained<?> constraints) {
            this.constraints = (Constrained<Object>) constraints;
            boolean all = true;
            for (int i = 0; i < counts.length; i++) {
                Part part = parts.get(i);
                counts[i] = part.isReal() ? 1 : part.count(observations, row);
                all &= counts[i] > 0;
                action.floats()[part.column()] =
                        part.isReal() ? Math.min(part.high(), Math.max(part.low(), 0)) : part.low();
            }
            possible = all;
        }

        boolean writeMask(int index, byte[] mask, int offset) {
            Part part = parts.get(index);
            Arrays.fill(mask, offset, offset + part.count(), (byte) 0);
            boolean any = false;
            for (int value = 0; possible && value < counts[index]; value++) {
                action.floats()[part.column()] = part.low() + value;
                if (completes(index + 1)) {
                    mask[offset + value] = 1;
                    any = true;
                }
            }
            return any;
        }

        boolean markAll(int index, int prefix, byte[] mask, int offset) {
            if (index == counts.length) {
                mask[offset + prefix] = (byte) (passes(index) ? 1 : 0);
                return mask[offset + prefix] != 0;
            }
            Part part = parts.get(index);
            boolean any = false;
            boolean open = index == 0 ? possible : passes(index);
            for (int value = 0; open && value < counts[index]; value++) {
                action.floats()[part.column()] = part.low() + value;
                any |= markAll(index + 1, prefix * part.count() + value, mask, offset);
            }
            return any;
        }

        /** Whether some legal action has the first {@code fixed} parts as they are now. */
        private boolean completes(int fixed) {
            if (constraints == null || fixed == counts.length) {
                return passes(counts.length);
            }
            Part part = parts.get(fixed);
            if (part.isReal()) {
                return completes(fixed + 1);
            }
            if (!passes(fixed)) {
                return false;
            }
            // The value that completed the last action is the most likely to complete this one.
            int first = (int) (action.floats()[part.column()] - part.low());
            for (int tried = 0; tried < counts[fixed]; tried++) {
                action.floats()[part.column()] = part.low() + ((first + tried) % counts[fixed]);
                if (completes(fixed + 1)) {
                    return true;
                }
            }
            return false;
        }

        private boolean passes(int fixed) {
            if (constraints == null) {
                return true;
            }
            if (++questions > MOST_QUESTIONS) {
                throw new BellmanException(
                        "finding the legal actions took over a million calls of isLegal; override mayBeLegal to rule out an action by its first parts");
            }
            Object value = space.read(action, 0);
            return fixed == counts.length ? constraints.isLegal(value) : constraints.mayBeLegal(value, fixed);
        }
    }
}
