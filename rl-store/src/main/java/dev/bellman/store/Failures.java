package dev.bellman.store;

import dev.bellman.api.BellmanException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Arrays;
import java.util.Objects;

/** Describes the cause of a failure so that it can be read without a stack trace. */
public final class Failures {
    private Failures() {}

    /** Why a file could not be used, without its name. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "there is no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case NotDirectoryException _, FileAlreadyExistsException _ -> "a file is in the way";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    /** What someone else's code threw, and where. */
    public static String describe(Throwable failure) {
        if (failure instanceof BellmanException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof OutOfMemoryError) {
            return "out of memory (" + failure.getMessage()
                    + "). Use a smaller network, batch or number of copies, or allow more with -Xmx in JAVA_OPTS.";
        }
        String place = Arrays.stream(failure.getStackTrace())
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|dev\\.bellman\\.api)\\..*"))
                .findFirst()
                // What the core itself found wrong has no place in anyone else's code.
                .filter(frame -> !frame.getClassName().matches("dev\\.bellman\\.(core|store|report|tools|sweep)\\..*"))
                .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
                .orElse("");
        String advice = failure instanceof IncompatibleClassChangeError
                ? ". It may be built for another version of Bellman"
                : "";
        return failure + place + advice;
    }
}
