package dev.bellman.backend.cpu;

import dev.bellman.api.tensor.Tensor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds a tensor that steps read in place, and that binding may replace between runs. */
final class Slot {
    private @Nullable Tensor tensor;

    static Slot of(Tensor tensor) {
        Slot slot = new Slot();
        slot.set(tensor);
        return slot;
    }

    Tensor get() {
        return Objects.requireNonNull(tensor);
    }

    void set(Tensor tensor) {
        this.tensor = tensor;
    }
}
