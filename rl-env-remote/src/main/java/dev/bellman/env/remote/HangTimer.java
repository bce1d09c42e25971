package dev.bellman.env.remote;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Kills a worker that has been waited for too long. It counts its own ticks, so a machine that sleeps kills none on waking. */
final class HangTimer implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("bellman-hang-timer").factory());

    private final AtomicLong ticksLeft = new AtomicLong(Long.MAX_VALUE);
    private final Future<?> ticking;
    private volatile boolean expired;

    HangTimer(Connection connection) {
        ticking = CLOCK.scheduleWithFixedDelay(
                () -> {
                    if (ticksLeft.decrementAndGet() == 0) {
                        expired = true;
                        connection.kill();
                    }
                },
                TICK.toMillis(),
                TICK.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void start(double seconds) {
        ticksLeft.set((long) (Math.ceil(seconds * 1000 / TICK.toMillis()) + 1));
    }

    void stop() {
        ticksLeft.set(Long.MAX_VALUE);
    }

    boolean hasExpired() {
        return expired;
    }

    @Override
    public void close() {
        ticking.cancel(false);
    }
}
