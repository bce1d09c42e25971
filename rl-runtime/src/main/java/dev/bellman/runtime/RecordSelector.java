package dev.bellman.runtime;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.runtime.program.Program;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Chooses a record action: part by part, or as one index or box if its algorithm saw it that way. */
final class RecordSelector {
    private final ActionParts parts;
    private final HeadSelector[] heads;
    /** Null unless it chooses part by part. */
    private final Program.@Nullable Instance laterParts;

    private final Tensor action;
    private final Tensor masks;

    RecordSelector(PolicyFile file, RecordSpace<?> space, Program.Instance program) {
        parts = new ActionParts(file.observations, space);
        Shape row = Shape.of(1, parts.parts().size());
        if (file.byParts) {
            heads = new HeadSelector[row.size()];
            for (int i = 0; i < heads.length; i++) {
                ActionParts.Part part = parts.parts().get(i);
                ActionSpace<?> values = part.isReal() ? Box.of(part.low(), part.high(), 1) : new Discrete(part.count());
                heads[i] = new HeadSelector(file.heads.get(i), values, program);
            }
            laterParts = program.dependingOn(file.partsInput);
            action = Tensor.ofFloats(row, program.value(file.partsInput));
        } else {
            heads = new HeadSelector[] {
                new HeadSelector(file.heads.get(0), parts.flat().orElseThrow(), program)
            };
            laterParts = null;
            action = Tensor.zeros(DataType.FLOAT, row);
        }
        masks = Tensor.zeros(DataType.BYTE, Shape.of(1, Math.max(1, parts.maskWidth())));
    }

    boolean canBeConstrained() {
        return parts.maskWidth() > 0;
    }

    /** Call it before the program runs. */
    void clear() {
        Arrays.fill(action.floats(), 0);
    }

    Object choose(Tensor observation, @Nullable Constrained<?> legal, HeadSelector.Mode mode, Rng random) {
        if (laterParts != null) {
            chooseByParts(laterParts, observation, legal, mode, random);
        } else if (heads[0].isDiscrete()) {
            requireAny(parts.writeFlatMask(observation, 0, legal, heads[0].mask));
            parts.writeIndexed(heads[0].index(mode, random), action, 0);
        } else {
            heads[0].reals(mode, random, action.floats(), 0);
        }
        for (ActionParts.Part part : parts.parts()) {
            action.floats()[part.column()] =
                    Math.min(part.high(), Math.max(part.low(), action.floats()[part.column()]));
        }
        return parts.space().read(action, 0);
    }

    private void chooseByParts(
            Program.Instance later,
            Tensor observation,
            @Nullable Constrained<?> legal,
            HeadSelector.Mode mode,
            Rng random) {
        for (int i = 0; i < heads.length; i++) {
            ActionParts.Part part = parts.parts().get(i);
            if (part.isReal()) {
                heads[i].reals(mode, random, action.floats(), part.column());
                continue;
            }
            requireAny(parts.writeMask(i, observation, action, 0, legal, masks));
            System.arraycopy(masks.bytes(), part.maskOffset(), heads[i].mask.bytes(), 0, part.count());
            action.floats()[part.column()] = part.low() + heads[i].index(mode, random);
            if (i + 1 < heads.length) {
                later.run();
            }
        }
    }

    private static void requireAny(boolean any) {
        if (!any) {
            throw new IllegalArgumentException("No action is legal, or a list to pick from is empty");
        }
    }
}
