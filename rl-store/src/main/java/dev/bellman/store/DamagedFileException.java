package dev.bellman.store;

import dev.bellman.api.InvalidInputException;
import java.nio.file.Path;

/** A stored file is not as it was written. */
final class DamagedFileException extends InvalidInputException {
    DamagedFileException(Path file, String fault) {
        super(file + " is damaged: " + fault);
    }
}
