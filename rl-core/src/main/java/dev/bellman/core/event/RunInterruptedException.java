package dev.bellman.core.event;

import dev.bellman.api.BellmanException;
import java.util.function.BooleanSupplier;

/** A run stopped because it was asked to. If it has a folder, a checkpoint there lets it carry on. */
public final class RunInterruptedException extends BellmanException {
    public RunInterruptedException(String message) {
        super(message);
    }

    /** Throws if {@code interrupted} is true. */
    public static void check(BooleanSupplier interrupted) {
        if (interrupted.getAsBoolean()) {
            throw new RunInterruptedException("Interrupted.");
        }
    }
}
