package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The newest n-step transitions of all environment copies, each complete. An observation is held as the numbers of its
 * frames in the pool.
 */
final class TransitionRing implements Stateful, AutoCloseable {
    private static final int RESERVE_AHEAD = 1024;

    private final int capacity;
    private final int history;
    private final FramePool frames;
    // The frames of the observation, then those of the next one.
    private final Column stacks;
    private final Column actions;
    private final Column returns;
    private final Column discounts;

    /** The task's other columns, which describe a transition's end and are stored as they come. */
    private final String[] endNames;

    private final Column[] endColumns;

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private long[] drawnFrames = {};
    private long[] drawnNextFrames = {};
    private int reserved;
    private long written;

    TransitionRing(Task task, int capacity, ThreadPool pool) {
        this.capacity = capacity;
        history = task.history();
        frames = new FramePool(Math.toIntExact(bytes(task.observations()) / history), capacity, task.copies(), pool);
        stacks = column("stacks", 2 * history * Integer.BYTES);
        actions = column("actions", Math.toIntExact(bytes(task.actions())));
        returns = column("returns", Float.BYTES);
        discounts = column("discounts", Float.BYTES);
        Batch others = others(task);
        endNames = others.names().toArray(String[]::new);
        endColumns = Arrays.stream(endNames)
                .map(name -> column(name, rowBytes(others.tensor(name))))
                .toArray(Column[]::new);
    }

    /** The most that one transition takes, with its one new frame. Each episode takes one frame more. */
    static long bytesPerStep(Task task) {
        long frame = FramePool.bytesPerFrame(bytes(task.observations()) / task.history());
        Batch others = others(task);
        long rest = others.names().stream()
                .mapToLong(name -> rowBytes(others.tensor(name)))
                .sum();
        return frame + 2L * task.history() * Integer.BYTES + bytes(task.actions()) + 2 * Float.BYTES + rest;
    }

    FramePool frames() {
        return frames;
    }

    /** The number of transitions held. They lie in the slots below this number. */
    int size() {
        return (int) Math.min(written, capacity);
    }

    /** The number of transitions ever appended, which is the id of the next. */
    long written() {
        return written;
    }

    boolean holds(long id) {
        return id < written && id >= written - size();
    }

    int slot(long id) {
        return (int) (id % capacity);
    }

    /** Takes the next slot, dropping the transition that was there. The caller sets its start and its end. */
    int append() {
        int slot = slot(written);
        if (written++ < capacity) {
            reserve(slot + 1);
        } else {
            for (int i = 0; i < 2 * history; i++) {
                frames.release(stacks.getInt(slot, i));
            }
        }
        return slot;
    }

    /** Sets the observation and the action from row {@code row} of each, and takes over the references to the frames. */
    void setStart(int slot, int[] observations, Tensor taken, int row) {
        for (int i = 0; i < history; i++) {
            stacks.setInt(slot, i, observations[row * history + i]);
        }
        actions.write(slot, taken, row);
    }

    /** Sets what the action led to, with the next observation and the other columns from row {@code row} of each. */
    void setEnd(int slot, double sum, double discount, int[] observations, Batch step, int row) {
        returns.setFloat(slot, (float) sum);
        discounts.setFloat(slot, (float) discount);
        for (int i = 0; i < history; i++) {
            stacks.setInt(slot, history + i, frames.retain(observations[row * history + i]));
        }
        for (int i = 0; i < endColumns.length; i++) {
            endColumns[i].write(slot, step.tensor(endNames[i]), row);
        }
    }

    /**
     * Fills {@code batch}, but for its weights, from the slots that its ids hold, and turns those into ids. It goes a column
     * at a time, so that the cache misses of many rows overlap.
     */
    void read(ReplayBatch batch) {
        long[] slots = batch.ids();
        readStacks(slots, batch);
        actions.read(slots, batch.actions());
        returns.read(slots, batch.returns());
        discounts.read(slots, batch.discounts());
        for (int i = 0; i < endColumns.length; i++) {
            endColumns[i].read(slots, batch.columns().tensor(endNames[i]));
        }
        int next = slot(written);
        for (int row = 0; row < slots.length; row++) {
            slots[row] += written - next - (slots[row] < next ? 0 : capacity);
        }
    }

    @Override
    public void sync(State state) {
        written = state.sync("written", written);
        state.sync("pool", frames);
        columns.forEach((name, column) -> column.sync(state.child(name), 0, size()));
    }

    @Override
    public void close() {
        frames.close();
        columns.values().forEach(Column::close);
    }

    private void readStacks(long[] slots, ReplayBatch batch) {
        if (drawnFrames.length != slots.length * history) {
            drawnFrames = new long[slots.length * history];
            drawnNextFrames = new long[drawnFrames.length];
        }
        for (int i = 0; i < history; i++) {
            for (int row = 0; row < slots.length; row++) {
                drawnFrames[row * history + i] = stacks.getInt((int) slots[row], i);
                drawnNextFrames[row * history + i] = stacks.getInt((int) slots[row], history + i);
            }
        }
        frames.read(drawnFrames, batch.observations(), drawnNextFrames, batch.nextObservations());
    }

    private void reserve(int rows) {
        if (rows > reserved) {
            reserved = Math.min(capacity, rows + RESERVE_AHEAD);
            columns.values().forEach(column -> column.reserve(reserved));
        }
    }

    private Column column(String name, int rowBytes) {
        Column column = new Column(rowBytes, capacity);
        columns.put(name, column);
        return column;
    }

    private static Batch others(Task task) {
        Set<String> own = Set.of(
                Columns.OBSERVATIONS,
                Columns.NEXT_OBSERVATIONS,
                Columns.ACTIONS,
                Columns.RETURNS,
                Columns.DISCOUNTS,
                Columns.WEIGHTS);
        return ReplayBatch.allocate(task, 1).columns().select(name -> !own.contains(name));
    }

    private static int rowBytes(Tensor column) {
        return column.rowSize() * column.type().bytes();
    }

    private static long bytes(Space<?> space) {
        return (long) space.shape().size() * space.type().bytes();
    }
}
