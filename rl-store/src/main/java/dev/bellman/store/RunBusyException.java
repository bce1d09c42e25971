package dev.bellman.store;

import dev.bellman.api.BellmanException;
import java.nio.file.Path;

/** Another process holds the run's lock, and may let go of it soon. */
public final class RunBusyException extends BellmanException {
    RunBusyException(Path run) {
        super("Another process is writing the run " + run);
    }
}
