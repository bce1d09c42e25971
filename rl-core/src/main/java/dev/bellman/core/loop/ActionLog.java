package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;

/** The actions of one episode, as the bits of their elements. */
public final class ActionLog {
    private int[] bits = new int[16];
    private int count;

    public void clear() {
        count = 0;
    }

    public void add(Tensor actions, int row) {
        int width = actions.rowSize();
        if (count + width > bits.length) {
            bits = Arrays.copyOf(bits, Math.multiplyExact(2, count + width));
        }
        if (actions.type() == DataType.INT) {
            bits[count++] = actions.ints()[row];
            return;
        }
        for (int i = row * width; i < (row + 1) * width; i++) {
            bits[count++] = Float.floatToRawIntBits(actions.floats()[i]);
        }
    }

    /** Writes the action of a step into a row, and returns false if the log does not reach so far. */
    public boolean read(int step, Tensor actions, int row) {
        int width = actions.rowSize();
        if ((step + 1L) * width > count) {
            return false;
        }
        for (int i = 0; i < width; i++) {
            if (actions.type() == DataType.INT) {
                actions.ints()[row] = bits[step];
            } else {
                actions.floats()[row * width + i] = Float.intBitsToFloat(bits[step * width + i]);
            }
        }
        return true;
    }

    public void sync(State state) {
        count = state.sync("action_count", count);
        bits = Arrays.copyOf(bits, count);
        state.sync("actions", bits);
    }
}
