package dev.bellman.api.memory;

import dev.bellman.api.agent.Task;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * Reusable buffers for drawn transitions: a {@link Batch}, with its usual columns looked up. The
 * target of a row is {@code return + discount * value(next observation)}.
 *
 * @param returns floats: the discounted sum of the k rewards that the row covers
 * @param discounts floats: the discount to the power k, or 0 if the episode terminated
 * @param nextObservations the true observation after those k steps
 * @param nextMasks bytes {@code [rows, actions]}, 1 where an action is legal there; null if the task has no masks
 * @param weights floats: the importance weight of each row's loss, 1 under uniform sampling
 * @param ids how the memory finds each row again
 * @param columns the tensors above, by their {@link Columns names}
 */
@SuppressWarnings("ArrayRecordComponent") // The components are buffers, compared by identity.
public record ReplayBatch(
        Tensor observations,
        Tensor actions,
        Tensor returns,
        Tensor discounts,
        Tensor nextObservations,
        @Nullable Tensor nextMasks,
        Tensor weights,
        long[] ids,
        Batch columns) {
    /** Over the caller's own buffers. */
    public ReplayBatch(
            Tensor observations,
            Tensor actions,
            Tensor returns,
            Tensor discounts,
            Tensor nextObservations,
            @Nullable Tensor nextMasks,
            Tensor weights,
            long[] ids) {
        this(
                observations,
                actions,
                returns,
                discounts,
                nextObservations,
                nextMasks,
                weights,
                ids,
                Batch.of(ids.length)
                        .with(Columns.OBSERVATIONS, observations)
                        .with(Columns.ACTIONS, actions)
                        .with(Columns.RETURNS, returns)
                        .with(Columns.DISCOUNTS, discounts)
                        .with(Columns.NEXT_OBSERVATIONS, nextObservations)
                        .with(Columns.NEXT_MASKS, nextMasks)
                        .with(Columns.WEIGHTS, weights));
    }

    public static ReplayBatch allocate(Task task, int rows) {
        Tensor floats = Tensor.zeros(DataType.FLOAT, Shape.of(rows));
        return new ReplayBatch(
                task.observations().batch(rows),
                task.actions().batch(rows),
                floats,
                floats.copy(),
                task.observations().batch(rows),
                task.masks(rows),
                floats.copy(),
                new long[rows]);
    }

    public int size() {
        return ids.length;
    }
}
