package dev.bellman.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Lets a command that is asked to stop, by Ctrl-C or SIGTERM, save its work before the JVM goes. */
final class Interruption {
    private static volatile boolean requested;
    private static volatile boolean heeded;

    private Interruption() {}

    /** What a command that can stop by itself asks. Until one has called this, a signal ends the JVM at once. */
    static BooleanSupplier heed() {
        heeded = true;
        return () -> requested;
    }

    /** Runs the command, and ends the JVM with its status. */
    static void exitWith(IntSupplier command) {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!status.isDone()) {
                requested = true;
                Runtime.getRuntime().halt(heeded ? status.join() : Main.INTERRUPTED);
            }
        }));
        try {
            status.complete(command.getAsInt());
        } finally {
            status.complete(Main.FAILED);
        }
        System.exit(status.join());
    }
}
