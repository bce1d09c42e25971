package dev.bellman.api.tensor;

import dev.bellman.api.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Named columns with one number of rows: the table in which steps travel from an environment to an update. A column is a
 * {@link Tensor}, a {@code boolean[]} or a {@code double[]}. Code that only stores or moves rows need not know what the columns
 * mean. The set of columns is fixed and their contents are mutable, so look a column up once and keep it.
 */
public final class Batch {
    private final int rows;
    private final Map<String, Object> columns;

    private Batch(int rows, Map<String, Object> columns) {
        this.rows = rows;
        this.columns = columns;
    }

    /** A batch with no columns yet. */
    public static Batch of(int rows) {
        return new Batch(rows, Map.of());
    }

    /** A batch that shares these columns and has one more, or another in the place of one. Null adds none. */
    public Batch with(String name, @Nullable Tensor column) {
        return column == null ? this : with(name, column, column.shape().dim(0));
    }

    public Batch with(String name, boolean[] column) {
        return with(name, column, column.length);
    }

    public Batch with(String name, double[] column) {
        return with(name, column, column.length);
    }

    /** Likewise with all the columns of {@code other}. */
    public Batch with(Batch other) {
        Batch joined = this;
        for (Map.Entry<String, Object> column : other.columns.entrySet()) {
            joined = joined.with(column.getKey(), column.getValue(), other.rows);
        }
        return joined;
    }

    /** Likewise with a new column of one float a row for each name. */
    public Batch withFloats(String... names) {
        Batch more = this;
        for (String name : names) {
            more = more.with(name, Tensor.zeros(DataType.FLOAT, Shape.of(rows)));
        }
        return more;
    }

    /** A batch that shares those of these columns whose names pass. */
    public Batch select(Predicate<String> names) {
        Map<String, Object> kept = new LinkedHashMap<>(columns);
        kept.keySet().removeIf(names.negate());
        return new Batch(rows, kept);
    }

    public int rows() {
        return rows;
    }

    /** In the order in which the columns were added. */
    public List<String> names() {
        return List.copyOf(columns.keySet());
    }

    /** The column of this name, of whichever kind. */
    public Object column(String name) {
        Object column = columns.get(name);
        if (column == null) {
            throw new IllegalArgumentException("There is no column " + name + " among " + names());
        }
        return column;
    }

    public Tensor tensor(String name) {
        return (Tensor) column(name);
    }

    /** A column that only some tasks have, or null. */
    public @Nullable Tensor find(String name) {
        return (Tensor) columns.get(name);
    }

    public float[] floats(String name) {
        return tensor(name).floats();
    }

    public boolean[] flags(String name) {
        return (boolean[]) column(name);
    }

    public double[] doubles(String name) {
        return (double[]) column(name);
    }

    /** Overwrites {@code count} rows from {@code row} on, in each column that {@code source} has too. */
    public void setRows(int row, Batch source, int sourceRow, int count) {
        columns.forEach((name, column) -> {
            Object from = source.columns.get(name);
            if (from instanceof Tensor tensor) {
                ((Tensor) column).setRows(row, tensor, sourceRow, count);
            } else if (from != null) {
                System.arraycopy(from, sourceRow, column, row, count);
            }
        });
    }

    /** Overwrites each row i with the row {@code sourceRows[i]}, in each column that {@code source} has too. */
    public void gather(Batch source, int[] sourceRows) {
        columns.forEach((name, column) -> {
            Object from = source.columns.get(name);
            if (from instanceof Tensor tensor) {
                ((Tensor) column).gatherRows(tensor, sourceRows);
            } else if (from != null) {
                for (int row = 0; row < rows; row++) {
                    System.arraycopy(from, sourceRows[row], column, row, 1);
                }
            }
        });
    }

    /** A copy with {@code count} rows. Those that this batch lacks are zeros. */
    public Batch resized(int count) {
        Map<String, Object> copies = new LinkedHashMap<>();
        columns.forEach((name, column) -> {
            if (column instanceof Tensor tensor) {
                copies.put(name, Tensor.zeros(tensor.type(), tensor.shape().with(0, count)));
            } else {
                copies.put(name, column instanceof boolean[] ? new boolean[count] : new double[count]);
            }
        });
        Batch copy = new Batch(count, copies);
        copy.setRows(0, this, 0, Math.min(rows, count));
        return copy;
    }

    /** Passes the first {@code count} rows of each column through {@code state}, under the column's name. */
    public void sync(State state, int count) {
        if (count == 0) {
            return;
        }
        Batch used = count == rows ? this : resized(count);
        used.columns.forEach((name, column) -> {
            if (column instanceof Tensor tensor) {
                state.sync(name, tensor);
            } else if (column instanceof boolean[] flags) {
                state.sync(name, flags);
            } else {
                state.sync(name, (double[]) column);
            }
        });
        if (state.restoring()) {
            setRows(0, used, 0, count);
        }
    }

    private Batch with(String name, Object column, int length) {
        if (length != rows) {
            throw new IllegalArgumentException("The column " + name + " has " + length + " rows, not " + rows);
        }
        Map<String, Object> more = new LinkedHashMap<>(columns);
        more.put(name, column);
        return new Batch(rows, more);
    }
}
