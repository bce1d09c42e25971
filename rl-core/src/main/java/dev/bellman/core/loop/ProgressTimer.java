package dev.bellman.core.loop;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Raises a flag ten times a second. Reading it is free, where reading the clock would cost more than a tabular step. */
final class ProgressTimer implements AutoCloseable {
    private static final int PERIOD_MILLIS = 100;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("bellman-ticker").factory());
    private volatile boolean raised;

    @SuppressWarnings("FutureReturnValueIgnored") // The task cannot fail, and closing the timer ends it.
    ProgressTimer() {
        timer.scheduleAtFixedRate(() -> raised = true, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    boolean isRaised() {
        return raised;
    }

    /** Lowers the flag, and returns whether it was raised. */
    boolean lower() {
        boolean was = raised;
        raised = false;
        return was;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
