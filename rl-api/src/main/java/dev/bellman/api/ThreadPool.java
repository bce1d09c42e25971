package dev.bellman.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one run, which its environments, its memory and its backend share. One thread at a time calls a pool, and
 * counts as one of its threads. The others start when they are first needed.
 *
 * <p>The caller claims a job's parts from the front and the workers from the back, so data tends to stay with one core from job
 * to job, and the caller never waits for a worker that has not begun.
 */
public final class ThreadPool implements AutoCloseable {
    /** Work in parts that may run on any threads, in any order. */
    @FunctionalInterface
    public interface Job {
        /** {@code thread} is below {@link ThreadPool#threads}, and 0 for the caller. */
        void run(int part, int thread);
    }

    /** A waiting thread spins for this long, then offers its core to others at every turn. */
    private static final long SPIN_NANOS = 20_000;

    /** After this long it sleeps. Waking takes tens of microseconds, so this bridges the gaps within an update. */
    private static final long YIELD_NANOS = 500_000;

    private final int threads;
    private final List<Worker> workers = new ArrayList<>();
    private final PartQueue foreground = new PartQueue();
    private final PartQueue background = new PartQueue();
    private int backgroundParts;
    private volatile boolean closed;

    /** A pool that keeps at most {@code threads} threads busy. */
    public ThreadPool(int threads) {
        this.threads = Math.max(1, threads);
    }

    public int threads() {
        return threads;
    }

    /** Runs every part, and then throws what the first part that failed threw. A part must not call the pool. */
    public void run(int parts, Job job) {
        if (parts == 1) {
            job.run(0, 0);
            return;
        }
        foreground.offer(parts, job);
        wake(parts - 1 + backgroundParts);
        rethrow(foreground.finish());
    }

    /**
     * Likewise, but the caller first does {@code meanwhile}, which may {@link #run(int, Job) run} jobs of its own. Its failure counts
     * as the first.
     */
    public void run(int parts, Job job, Runnable meanwhile) {
        background.offer(parts, job);
        backgroundParts = parts;
        Throwable failure;
        try {
            wake(parts);
            meanwhile.run();
        } finally {
            backgroundParts = 0;
            failure = background.finish();
        }
        rethrow(failure);
    }

    @Override
    public void close() {
        closed = true;
        workers.forEach(LockSupport::unpark);
    }

    private static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
    }

    private void wake(int wanted) {
        int count = Math.min(wanted, threads - 1);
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

    /** The parts of one job. */
    private static final class PartQueue {
        private static final long ONE_AT_FRONT = 1L << Integer.SIZE;

        /** The first unclaimed part in the high half, and the one after the last in the low half. */
        private final AtomicLong unclaimed = new AtomicLong();

        private final AtomicInteger finishedByWorkers = new AtomicInteger();

        /** Published by the write to {@link #unclaimed}, and read only by a thread that holds one of its parts. */
        private @Nullable Job job;

        private int target;
        private int failedPart;
        private volatile @Nullable Throwable failure;

        void offer(int parts, Job next) {
            job = next;
            target = finishedByWorkers.get() + parts;
            unclaimed.set(parts);
        }

        /** Runs the parts that are left, waits for the others, and returns the first failure. */
        @Nullable
        Throwable finish() {
            for (int part = claim(true); part >= 0; part = claim(true)) {
                run(part, 0);
                target--;
            }
            for (long start = System.nanoTime(); finishedByWorkers.get() != target; ) {
                if (!pause(start)) {
                    LockSupport.parkNanos(Math.min((System.nanoTime() - start) / 32, YIELD_NANOS));
                }
            }
            Throwable thrown = failure;
            if (thrown != null) {
                failure = null;
            }
            return thrown;
        }

        /** Runs a part, if one is left. */
        boolean help(int thread) {
            int part = claim(false);
            if (part >= 0) {
                run(part, thread);
                finishedByWorkers.incrementAndGet();
            }
            return part >= 0;
        }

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

        private void run(int part, int thread) {
            try {
                Objects.requireNonNull(job).run(part, thread);
            } catch (Throwable e) {
                fail(part, e);
            }
        }

        private synchronized void fail(int part, Throwable thrown) {
            if (failure == null || part < failedPart) {
                failure = thrown;
                failedPart = part;
            }
        }
    }

    private final class Worker extends Thread {
        private final int number;
        private volatile boolean asleep;

        Worker(int number) {
            super("bellman-worker-" + number);
            this.number = number;
            setDaemon(true);
        }

        @Override
        public void run() {
            long idleSince = System.nanoTime();
            while (!closed) {
                if (help()) {
                    idleSince = System.nanoTime();
                } else if (!pause(idleSince)) {
                    asleep = true;
                    if (!help()) {
                        // A part may have left the thread interrupted, and it would then never sleep.
                        Thread.interrupted();
                        LockSupport.park();
                    }
                    idleSince = System.nanoTime();
                }
            }
        }

        private boolean help() {
            return background.help(number) || foreground.help(number);
        }
    }
}
