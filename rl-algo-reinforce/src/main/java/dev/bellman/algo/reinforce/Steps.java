package dev.bellman.algo.reinforce;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Task;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table of steps, a column for each thing that an update needs to know of them. It grows when it is full. */
final class Steps implements Stateful {
    Tensor observations;

    @Nullable
    Tensor masks;

    Tensor actions;
    float[] logProbabilities = {};
    float[] rewards = {};
    float[] values = {};
    /** With {@link #endValues}, as {@link AdvantageEstimator#estimate} defines them. */
    boolean[] ends = {};

    float[] endValues = {};

    private final Task task;
    private int size;

    Steps(Task task, int capacity) {
        this.task = task;
        observations = task.observations().batch(1);
        actions = task.actions().batch(1);
        reserve(capacity);
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Adds a row for the caller to fill, and returns its index. */
    int addRow() {
        reserve(size + 1);
        return size++;
    }

    /** Drops the last {@code stride} rows, whose values end the traces of the rows before them. */
    void cutShort(int stride) {
        size = Math.max(0, size - stride);
        for (int row = Math.max(0, size - stride); row < size; row++) {
            endValues[row] = ends[row] ? endValues[row] : values[row + stride];
            ends[row] = true;
        }
    }

    /** Adds {@code amount} to the value of every step. */
    void raiseValues(float amount) {
        for (int row = 0; row < size; row++) {
            values[row] += amount;
        }
    }

    /** Moves every row of {@code source} to the end of this table. */
    void drain(Steps source) {
        int count = source.size;
        reserve(size + count);
        observations.setRows(size, source.observations, 0, count);
        if (masks != null) {
            masks.setRows(size, Objects.requireNonNull(source.masks), 0, count);
        }
        actions.setRows(size, source.actions, 0, count);
        System.arraycopy(source.logProbabilities, 0, logProbabilities, size, count);
        System.arraycopy(source.rewards, 0, rewards, size, count);
        System.arraycopy(source.values, 0, values, size, count);
        System.arraycopy(source.ends, 0, ends, size, count);
        System.arraycopy(source.endValues, 0, endValues, size, count);
        size += count;
        source.clear();
    }

    /** Only the rows in use are saved: the capacity is no part of the state. */
    @Override
    public void sync(State state) {
        int rows = state.sync("size", size);
        reserve(rows);
        size = rows;
        syncRows(state, "observations", observations.segment());
        if (masks != null) {
            syncRows(state, "masks", masks.segment());
        }
        syncRows(state, "actions", actions.segment());
        syncRows(state, "log_probabilities", MemorySegment.ofArray(logProbabilities));
        syncRows(state, "rewards", MemorySegment.ofArray(rewards));
        syncRows(state, "values", MemorySegment.ofArray(values));
        syncRows(state, "end_values", MemorySegment.ofArray(endValues));
        boolean[] used = Arrays.copyOf(ends, size);
        state.sync("ends", used);
        System.arraycopy(used, 0, ends, 0, size);
    }

    private void syncRows(State state, String name, MemorySegment column) {
        state.sync(name, column.asSlice(0, column.byteSize() / rewards.length * size));
    }

    private void reserve(int rows) {
        if (rows <= rewards.length) {
            return;
        }
        int capacity = Math.max(rows, rewards.length + rewards.length / 2);
        observations = resized(observations, capacity);
        masks = masks == null ? task.masks(capacity) : resized(masks, capacity);
        actions = resized(actions, capacity);
        logProbabilities = Arrays.copyOf(logProbabilities, capacity);
        rewards = Arrays.copyOf(rewards, capacity);
        values = Arrays.copyOf(values, capacity);
        ends = Arrays.copyOf(ends, capacity);
        endValues = Arrays.copyOf(endValues, capacity);
    }

    private Tensor resized(Tensor column, int capacity) {
        Tensor larger = Tensor.zeros(column.type(), column.shape().with(0, capacity));
        larger.setRows(0, column, 0, size);
        return larger;
    }
}
