package dev.bellman.core.record;

import dev.bellman.api.agent.Task;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.ActionRules;
import dev.bellman.core.config.Spaces;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The columns of a recording's row, filled from the steps of one copy. */
final class StepColumns {
    private final Tensor episode = Tensor.ofInts(Shape.of(1), 0);
    /** Of a constrained record action, whose masks over whole actions are recorded. */
    private final @Nullable ActionParts parts;

    private final Batch before;
    private final Batch latest;
    private final Batch row;

    StepColumns(Spaces spaces) {
        Task task = Task.of(spaces.observations(), spaces.actions());
        parts = spaces.maskWidth() > 0 ? task.parts().orElse(null) : null;
        before = spaces.newSteps(1)
                .columns()
                .with(Columns.MASKS, parts == null ? null : task.flattened().masks(1));
        latest = before.resized(1);
        row = RecordingColumns.of(episode, before, latest);
    }

    /** By the names in {@link RecordingColumns}. */
    Batch row() {
        return row;
    }

    void start(int number, StepBatch step) {
        episode.ints()[0] = number;
        copy(step, false, before);
    }

    /** Shows {@code reader} the row of this step. */
    void step(StepBatch step, Consumer<Batch> reader) {
        copy(step, step.terminated()[0], latest);
        reader.accept(row);
        before.setRows(0, latest, 0, 1);
    }

    private void copy(StepBatch step, boolean terminated, Batch target) {
        target.setRows(0, step.columns(), 0, 1);
        if (parts != null) {
            Tensor masks = target.tensor(Columns.MASKS);
            ActionRules.requireAny(
                    !terminated
                            && parts.writeFlatMask(target.tensor(Columns.OBSERVATIONS), 0, step.constraints(0), masks),
                    true,
                    masks,
                    0);
        }
    }
}
