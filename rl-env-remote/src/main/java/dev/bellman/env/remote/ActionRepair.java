package dev.bellman.env.remote;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes an action legal. An environment may rely on getting no other, and a Gymnasium agent knows nothing of that. */
final class ActionRepair {
    private final @Nullable ActionParts parts;

    ActionRepair(Spaces spaces) {
        parts = spaces.actions() instanceof RecordSpace<?> record
                ? new ActionParts(spaces.observations(), record)
                : null;
    }

    /** Moves each choice of the batch's one action to the nearest legal value, and returns whether any moved. */
    boolean apply(StepBatch batch) {
        Tensor masks = batch.masks();
        if (masks != null) {
            int given = batch.actions().ints()[0];
            batch.actions().ints()[0] = nearest(given, masks, 0, masks.rowSize());
            return batch.actions().ints()[0] != given;
        }
        return parts != null && parts.maskWidth() > 0 && apply(parts, batch);
    }

    private static boolean apply(ActionParts parts, StepBatch batch) {
        Tensor masks = Tensor.zeros(DataType.BYTE, Shape.of(1, parts.maskWidth()));
        float[] action = batch.actions().floats();
        boolean moved = false;
        for (int i = 0; i < parts.parts().size(); i++) {
            ActionParts.Part part = parts.parts().get(i);
            if (!part.isReal()) {
                parts.writeMask(i, batch.observations(), batch.actions(), 0, batch.constraints(0), masks);
                int given = (int) (action[part.column()] - part.low());
                int legal = nearest(given, masks, part.maskOffset(), part.count());
                action[part.column()] = part.low() + legal;
                moved |= legal != given;
            }
        }
        return moved;
    }

    private static int nearest(int given, Tensor masks, int offset, int count) {
        return IntStream.range(0, count)
                .filter(value -> masks.bytes()[offset + value] != 0)
                .boxed()
                .min(Comparator.comparingInt(value -> Math.abs(value - given)))
                .orElseThrow(() -> new BellmanException("no action is legal, though the episode has not ended"));
    }
}
