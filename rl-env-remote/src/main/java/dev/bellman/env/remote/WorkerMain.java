package dev.bellman.env.remote;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.watchdog.Watchdog;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A worker JVM: it holds copies of one environment for the process that started it, and ends with that process. */
public final class WorkerMain {
    private static final Duration PARENT_CHECK_INTERVAL = Duration.ofMillis(250);

    /** The time that the copies have to close, once the parent is gone. */
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(1);

    private WorkerMain() {}

    /** Takes the plugins. */
    public static void main(String[] args) {
        serve(() -> Stream.of(args).map(Path::of).reduce(Catalog.builtIn(), Catalog::withPlugin, (_, later) -> later));
    }

    /** Answers on standard input and output until told to close, and then ends the JVM. */
    public static void serve(Supplier<Catalog> catalog) {
        // An orphan gets another parent, so this one is noted now.
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        Thread.ofPlatform().daemon().name("bellman-parent-check").start(() -> {
            while (parent.filter(ProcessHandle::isAlive).isPresent() == parent.isPresent()
                    && ProcessHandle.current().parent().equals(parent)) {
                Uninterruptibles.sleepUninterruptibly(PARENT_CHECK_INTERVAL);
            }
            Uninterruptibles.sleepUninterruptibly(TIME_TO_CLOSE);
            end(1);
        });
        int status = 1;
        try {
            EnvironmentServer.serve(StandardStreams.takeOver(), catalog);
            status = 0;
        } catch (IOException _) {
            // The other side has gone.
        } catch (RuntimeException | Error e) {
            System.err.println(Failures.describe(e));
        } finally {
            end(status);
        }
    }

    /** A simulator's own threads and shutdown hooks must not keep the JVM alive. */
    private static void end(int status) {
        Watchdog.endChildren();
        Runtime.getRuntime().halt(status);
    }
}
