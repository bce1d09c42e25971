package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Task;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The buffers that an update reads. Each row has a weight, so that a batch of a fixed size can hold fewer steps. */
record Batch(
        Tensor observations,
        @Nullable Tensor masks,
        Tensor actions,
        Tensor logProbabilities,
        Tensor advantages,
        Tensor returns,
        Tensor weights) {

    static Batch allocate(Task task, int rows) {
        Tensor floats = Tensor.zeros(DataType.FLOAT, Shape.of(rows));
        return new Batch(
                task.observations().batch(rows),
                task.masks(rows),
                task.actions().batch(rows),
                floats,
                floats.copy(),
                floats.copy(),
                floats.copy());
    }

    int size() {
        return weights.shape().size();
    }

    /**
     * Copies in the steps {@code order[from]} onwards, and returns how many there were room and rows for. The rows left over
     * repeat the last step, with no weight: stale rows would make the result depend on where a run was resumed.
     */
    int fill(Steps steps, Targets targets, int from) {
        int count = Math.min(size(), steps.size() - from);
        int[] order = targets.order();
        for (int row = 0; row < size(); row++) {
            int step = order[from + Math.min(row, count - 1)];
            observations.setRow(row, steps.observations, step);
            if (masks != null) {
                masks.setRow(row, Objects.requireNonNull(steps.masks), step);
            }
            actions.setRow(row, steps.actions, step);
            logProbabilities.floats()[row] = steps.logProbabilities[step];
            advantages.floats()[row] = targets.advantages()[step];
            returns.floats()[row] = targets.returns()[step];
        }
        return count;
    }

    /** Gives the first {@code count} rows their share of a mean over {@code total} steps. */
    void weigh(int count, int total) {
        Arrays.fill(weights.floats(), 0, count, 1f / total);
        Arrays.fill(weights.floats(), count, size(), 0);
    }
}
