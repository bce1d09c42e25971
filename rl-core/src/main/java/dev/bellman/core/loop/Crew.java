package dev.bellman.core.loop;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Does one job for each environment copy, on several threads when the jobs are slow enough to pay for waking them. The
 * jobs are independent, so the choice changes no result.
 */
final class Crew implements AutoCloseable {
    /** Waking a thread and waiting for it costs some tens of microseconds. */
    private static final long WORTH_SHARING_NANOS = 100_000;

    private static final long MOST_CREDIT_NANOS = 2_000_000_000;
    /** Rounds that follow each other faster than this are not timed one by one: the clock would slow them. */
    private static final long WORTH_TIMING_NANOS = 5_000;

    private static final int ROUNDS_IN_A_WINDOW = 256;

    private final int jobs;
    private final int helpers;
    private final ExecutorService pool;
    private final AtomicInteger next = new AtomicInteger();
    /** The time that jobs took, less what sharing them costs. It carries sharing over the quick rounds between waits. */
    private long credit;

    private long windowStart = System.nanoTime();
    private int roundsLeftInWindow = ROUNDS_IN_A_WINDOW;
    private long timedRounds = ROUNDS_IN_A_WINDOW;

    Crew(int jobs, int threads) {
        this.jobs = jobs;
        this.helpers = Math.min(jobs, threads - 1);
        this.pool = Executors.newFixedThreadPool(
                Math.max(1, helpers),
                Thread.ofPlatform().daemon().name("bellman-environment-", 1).factory());
    }

    /** Runs {@code job} for each copy, and {@code meanwhile} on this thread, before them or beside them. */
    void run(IntConsumer job, Runnable meanwhile) {
        if (credit > 0) {
            share(0, job, meanwhile);
            return;
        }
        meanwhile.run();
        if (helpers > 0 && isTimed()) {
            runTimed(job);
            return;
        }
        for (int copy = 0; copy < jobs; copy++) {
            job.accept(copy);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    /** A slow window may hide a wait, so it is followed by as many timed rounds as its length pays for. */
    private boolean isTimed() {
        if (--roundsLeftInWindow == 0) {
            long now = System.nanoTime();
            long affordable = Math.min(now - windowStart, MOST_CREDIT_NANOS) / WORTH_TIMING_NANOS;
            timedRounds = Math.max(timedRounds, affordable < ROUNDS_IN_A_WINDOW ? 0 : affordable);
            windowStart = now;
            roundsLeftInWindow = ROUNDS_IN_A_WINDOW;
        }
        return --timedRounds >= 0;
    }

    /** Looks at the clock after 1, 2, 4... jobs, and shares the rest of a round that has turned out slow. */
    private void runTimed(IntConsumer job) {
        long start = System.nanoTime();
        for (int done = 1; done <= jobs; done++) {
            job.accept(done - 1);
            if (Integer.bitCount(done) == 1 || done == jobs) {
                credit = Math.clamp(System.nanoTime() - start - WORTH_SHARING_NANOS, 0, MOST_CREDIT_NANOS);
                if (credit > 0 && done < jobs) {
                    share(done, job, () -> {});
                    return;
                }
            }
        }
    }

    private void share(int first, IntConsumer job, Runnable meanwhile) {
        next.set(first);
        List<CompletableFuture<Long>> shares = new ArrayList<>();
        for (int i = 0; i < helpers; i++) {
            shares.add(CompletableFuture.supplyAsync(() -> drain(job), pool));
        }
        try {
            meanwhile.run();
            long beside = System.nanoTime();
            long work = drain(job)
                    + shares.stream().mapToLong(CompletableFuture::join).sum();
            // On a busy machine, waiting for the helpers costs far more than usual.
            long cost = Math.max(WORTH_SHARING_NANOS, System.nanoTime() - beside - work);
            credit = Math.clamp(credit + work - cost, 0, MOST_CREDIT_NANOS);
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw e;
        }
    }

    private long drain(IntConsumer job) {
        long start = System.nanoTime();
        for (int copy = next.getAndIncrement(); copy < jobs; copy = next.getAndIncrement()) {
            job.accept(copy);
        }
        return System.nanoTime() - start;
    }
}
