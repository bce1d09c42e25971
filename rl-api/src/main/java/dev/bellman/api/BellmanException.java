package dev.bellman.api;

import org.jspecify.annotations.Nullable;

/** A failure whose message tells a person the cause, so that no stack trace is needed. */
public class BellmanException extends RuntimeException {
    public BellmanException(String message) {
        super(message);
    }

    public BellmanException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
