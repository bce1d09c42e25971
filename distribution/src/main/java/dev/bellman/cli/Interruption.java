package dev.bellman.cli;

import dev.bellman.core.watchdog.Watchdog;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Lets a command that is asked to stop, by Ctrl-C or SIGTERM, save its work before the JVM goes. */
final class Interruption {
    private static volatile BooleanSupplier requested = () -> false;
    private static volatile boolean heeded;

    private Interruption() {}

    /** What a command that can stop by itself asks. Until one has called this, a signal ends the JVM at once. */
    static BooleanSupplier heed() {
        heeded = true;
        return requested;
    }

    /** Runs the command, and ends the JVM with its status. */
    static void exitWith(PrintWriter err, IntSupplier command) {
        Watchdog watchdog = Watchdog.start(err::println, () -> false);
        requested = watchdog::shouldStop;
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!status.isDone()) {
                Runtime.getRuntime().halt(stop(watchdog, status, err));
            }
        }));
        try {
            status.complete(command.getAsInt());
        } finally {
            status.complete(Main.FAILED);
        }
        System.exit(status.join());
    }

    private static int stop(Watchdog watchdog, CompletableFuture<Integer> status, PrintWriter err) {
        Optional<String> exit = watchdog.awaitStop(() -> status.isDone() || !heeded);
        if (exit.isPresent()) {
            err.println("rl: " + exit.get());
            return Main.FAILED;
        }
        if (!heeded && !status.isDone()) {
            Watchdog.pluginCall().ifPresent(call -> err.println("Stopped while waiting for " + call + "."));
            Watchdog.endChildren();
        }
        return status.getNow(Main.INTERRUPTED);
    }
}
