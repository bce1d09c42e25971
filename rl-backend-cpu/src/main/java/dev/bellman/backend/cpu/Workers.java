package dev.bellman.backend.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the parts of a step on several threads. The caller claims parts from the front and the workers from the back, so
 * data tends to stay with one core from step to step, and the caller never waits for a worker that has not begun.
 */
final class Workers {
    /** A waiting thread spins for this long, then offers its core to environments and the JIT at every turn. */
    private static final long SPIN_NANOS = 20_000;

    /** After this long it sleeps. Waking takes tens of microseconds, so this bridges the gaps within an update. */
    private static final long YIELD_NANOS = 500_000;

    private static final long ONE_AT_FRONT = 1L << Integer.SIZE;

    private final int threads;
    private final Scratch scratch = new Scratch(0);
    private final List<Worker> workers = new ArrayList<>();

    /** The first unclaimed part in the high half, and the one after the last in the low half. */
    private final AtomicLong unclaimed = new AtomicLong();

    private final AtomicInteger finishedByWorkers = new AtomicInteger();

    /** Published by the write to {@link #unclaimed}, and read only by a worker that holds one of its parts. */
    private Step.@Nullable Work work;

    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    Workers(int threads) {
        this.threads = Math.max(1, threads);
    }

    int threads() {
        return threads;
    }

    void run(Step step) {
        if (step.parts() == 1) {
            step.work().run(0, scratch);
        } else {
            share(step);
        }
    }

    void close() {
        closed = true;
        workers.forEach(LockSupport::unpark);
    }

    private void share(Step step) {
        work = step.work();
        int finished = finishedByWorkers.get() + step.parts();
        unclaimed.set(step.parts());
        wake(Math.min(step.parts(), threads) - 1);
        for (int part = claim(true); part >= 0; part = claim(true)) {
            runPart(part, scratch);
            finished--;
        }
        for (long start = System.nanoTime(); finishedByWorkers.get() != finished; ) {
            if (!pause(start)) {
                LockSupport.parkNanos(SPIN_NANOS);
            }
        }
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throw new IllegalStateException("A step of the graph failed", thrown);
        }
    }

    /** Waits a moment, unless the wait that began at {@code start} has lasted so long that it is time to sleep. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the yield.
    private static boolean pause(long start) {
        long waited = System.nanoTime() - start;
        if (waited < SPIN_NANOS) {
            Thread.onSpinWait();
        } else if (waited < YIELD_NANOS) {
            Thread.yield();
        }
        return waited < YIELD_NANOS;
    }

    private void wake(int count) {
        while (workers.size() < count) {
            Worker worker = new Worker(workers.size() + 1);
            workers.add(worker);
            worker.start();
        }
        for (int i = 0; i < count; i++) {
            Worker worker = workers.get(i);
            if (worker.asleep) {
                worker.asleep = false;
                LockSupport.unpark(worker);
            }
        }
    }

    /** A part that nobody else will run, or -1. */
    private int claim(boolean fromFront) {
        while (true) {
            long range = unclaimed.get();
            int front = (int) (range >>> Integer.SIZE);
            int back = (int) range;
            if (front == back) {
                return -1;
            }
            if (unclaimed.compareAndSet(range, fromFront ? range + ONE_AT_FRONT : range - 1)) {
                return fromFront ? front : back - 1;
            }
        }
    }

    private void runPart(int part, Scratch space) {
        try {
            Objects.requireNonNull(work).run(part, space);
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    private final class Worker extends Thread {
        private final Scratch own;
        private volatile boolean asleep;

        Worker(int number) {
            super("bellman-cpu-" + number);
            own = new Scratch(number);
            setDaemon(true);
        }

        @Override
        public void run() {
            while (!closed) {
                if (!helpSoon()) {
                    // A wake-up that is missed here costs only the help with one step.
                    asleep = true;
                    LockSupport.park();
                }
            }
        }

        /** Runs the next part that turns up, unless none does for a while. */
        private boolean helpSoon() {
            long start = System.nanoTime();
            int part;
            while ((part = claim(false)) < 0) {
                if (!pause(start)) {
                    return false;
                }
            }
            runPart(part, own);
            finishedByWorkers.incrementAndGet();
            return true;
        }
    }
}
