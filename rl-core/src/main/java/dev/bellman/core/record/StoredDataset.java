package dev.bellman.core.record;

import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Preprocessed decisions on disk, episode by episode. A decision's next observation is the following one's, so it is stored once. */
final class StoredDataset implements Dataset, AutoCloseable {
    /** That of a decision of which the log does not say what followed: enough for its reward to count where nothing better is known. */
    private static final float UNKNOWN_WEIGHT = 0.05f;

    // A decision's next observation is the following row's, or none; or from 0 on, that row of the endings.
    private static final int FOLLOWING = -1;
    private static final int TERMINAL = -2;
    private static final int UNKNOWN = -3;

    // The columns of both files, which the endings have the first two of, and then those of decisions alone.
    private static final int OBSERVATION = 1;
    private static final int MASK = 2;
    private static final int ACTION = 3;
    private static final int NUMBERS = 4;

    private final boolean hasRewards;
    private final Tensor link = Tensor.ofInts(Shape.of(1), 0);
    private final Tensor observation;
    private final Tensor mask;
    private final Tensor action;
    /** The reward and the elapsed time. */
    private final Tensor numbers = Tensor.zeros(DataType.FLOAT, Shape.of(1, 2));

    private final SpillFile decisions;
    private final SpillFile endings;

    StoredDataset(Task task, boolean hasRewards) {
        this.hasRewards = hasRewards;
        observation = task.observations().batch(1);
        mask = Objects.requireNonNullElse(task.masks(1), Tensor.zeros(DataType.BYTE, Shape.of(1)));
        action = task.actions().batch(1);
        decisions = new SpillFile(List.of(link, observation, mask, action, numbers));
        endings = new SpillFile(List.of(link, observation, mask));
    }

    /** {@code continued} says whether the next call will add the decision that followed. */
    void add(Transitions step, boolean known, boolean continued) {
        link.ints()[0] =
                step.terminated()[0] ? TERMINAL : !known ? UNKNOWN : continued ? FOLLOWING : (int) endings.size();
        show(step.observations(), step.masks());
        action.set(step.actions());
        numbers.floats()[0] = step.rewards()[0];
        numbers.floats()[1] = step.elapsed()[0];
        decisions.append();
        if (link.ints()[0] >= 0) {
            show(step.nextObservations(), step.nextMasks());
            endings.append();
        }
    }

    void seal() {
        decisions.seal();
        endings.seal();
    }

    long checksum() {
        return (decisions.checksum() << Integer.SIZE) | endings.checksum();
    }

    @Override
    public long size() {
        return decisions.size();
    }

    @Override
    public boolean hasRewards() {
        return hasRewards;
    }

    @Override
    public void read(long[] rows, double discount, Batch batch) {
        // In a loop this short the processor waits for many scattered rows at once, and they are in cache for what
        // follows.
        int[] links = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            links[i] = decisions.getInt(rows[i], 0);
        }
        copy(rows, OBSERVATION, batch.find(Columns.OBSERVATIONS));
        copy(rows, MASK, batch.find(Columns.MASKS));
        copy(rows, ACTION, batch.find(Columns.ACTIONS));
        copyNext(rows, links, OBSERVATION, batch.find(Columns.NEXT_OBSERVATIONS));
        copyNext(rows, links, MASK, batch.find(Columns.NEXT_MASKS));
        Tensor rewards = batch.find(Columns.REWARDS);
        Tensor discounts = batch.find(Columns.DISCOUNTS);
        Tensor weights = batch.find(Columns.WEIGHTS);
        for (int i = 0; (rewards != null || discounts != null || weights != null) && i < rows.length; i++) {
            decisions.read(rows[i], NUMBERS, numbers, 0);
            int next = links[i];
            float elapsed = numbers.floats()[1];
            set(rewards, i, numbers.floats()[0]);
            set(
                    discounts,
                    i,
                    next == TERMINAL ? 0 : (float) (elapsed == 1 ? discount : StrictMath.pow(discount, elapsed)));
            set(weights, i, next == UNKNOWN ? UNKNOWN_WEIGHT : 1);
        }
    }

    @Override
    public void close() {
        try (endings) {
            decisions.close();
        }
    }

    private void show(Tensor observations, @Nullable Tensor masks) {
        observation.set(observations);
        if (masks != null) {
            mask.set(masks);
        }
    }

    private void copy(long[] rows, int column, @Nullable Tensor target) {
        for (int i = 0; target != null && i < rows.length; i++) {
            decisions.read(rows[i], column, target, i);
        }
    }

    private void copyNext(long[] rows, int[] links, int column, @Nullable Tensor target) {
        for (int i = 0; target != null && i < rows.length; i++) {
            int next = links[i];
            if (next >= 0) {
                endings.read(next, column, target, i);
            } else {
                decisions.read(next == FOLLOWING ? rows[i] + 1 : rows[i], column, target, i);
            }
        }
    }

    private static void set(@Nullable Tensor column, int row, float value) {
        if (column != null) {
            column.floats()[row] = value;
        }
    }
}
