package dev.bellman.store;

import dev.bellman.api.BellmanException;
import java.io.IOException;
import java.nio.file.Path;

/** A file could not be replaced, as happens on Windows while another program holds it and shares it with no writer. */
public final class FileInUseException extends BellmanException {
    FileInUseException(Path file, IOException cause) {
        super(
                "Cannot replace " + file + ": " + Failures.reason(cause)
                        + ". If another program has it open, close it there and try again.",
                cause);
    }
}
