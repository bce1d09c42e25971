package dev.bellman.env.remote;

import dev.bellman.api.agent.Choices;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import java.util.Optional;

/** Which record actions are legal, where they are few enough to list. The list then comes with each result, and saves many questions. */
final class LegalActions {
    static final String COLUMN = "legal_actions";

    private final ActionParts parts;
    private final Tensor masks;

    private LegalActions(ActionParts parts, Tensor masks) {
        this.parts = parts;
        this.masks = masks;
    }

    static Optional<LegalActions> of(Spaces spaces, int rows) {
        if (!spaces.masked() || !(spaces.actions() instanceof RecordSpace<?> record)) {
            return Optional.empty();
        }
        ActionParts parts = new ActionParts(spaces.observations(), record);
        return parts.flat()
                .map(flat -> new LegalActions(
                        parts, Tensor.zeros(DataType.BYTE, Shape.of(rows, ((Discrete) flat).count()))));
    }

    /** These columns, and the list's if there is one. */
    static Batch addTo(Batch columns, Optional<LegalActions> legal) {
        return legal.isPresent() ? columns.with(COLUMN, legal.get().masks) : columns;
    }

    /** In a worker: asks the environment in a batch of one row. */
    void find(StepBatch batch) {
        parts.writeFlatMask(batch.observations(), 0, batch.constraints(0), masks);
    }

    /** In the trainer: answers from the row's latest list. */
    @SuppressWarnings("unchecked") // It is asked only about values of this space.
    Constrained<Object> constraints(int row) {
        Tensor numbers = parts.space().batch(1);
        return action -> {
            ((Space<Object>) parts.space()).write(action, numbers, 0);
            return Choices.isLegal(masks, row, parts.index(numbers, 0));
        };
    }
}
