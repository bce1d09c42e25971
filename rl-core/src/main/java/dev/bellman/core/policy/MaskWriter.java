package dev.bellman.core.policy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Masked;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;

/** Asks which actions are legal, into a row of masks. */
public final class MaskWriter {
    private MaskWriter() {}

    /** An episode that has ended may allow nothing. Its row then allows everything, so that no learner meets an empty one. */
    public static void write(Masked source, boolean ended, Tensor masks, int row) {
        byte[] bytes = masks.bytes();
        int first = row * masks.rowSize();
        int legal = 0;
        for (int action = 0; action < masks.rowSize(); action++) {
            bytes[first + action] = (byte) (source.isLegal(action) ? 1 : 0);
            legal += bytes[first + action];
        }
        if (legal == 0 && !ended) {
            throw new BellmanException("no action is legal, though the episode has not ended");
        }
        if (legal == 0) {
            Arrays.fill(bytes, first, first + masks.rowSize(), (byte) 1);
        }
    }
}
