package dev.bellman.api;

import org.jspecify.annotations.Nullable;

/** The user's settings or files are at fault, or name plugins that do not fit together. The command exits with 2. */
public class InvalidInputException extends BellmanException {
    public InvalidInputException(String message) {
        super(message);
    }

    public InvalidInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
