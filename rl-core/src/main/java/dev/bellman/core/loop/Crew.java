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

    private static final int ROUNDS_BETWEEN_TIMINGS = 64;

    private final int jobs;
    private final int helpers;
    private final ExecutorService pool;
    private final AtomicInteger next = new AtomicInteger();
    private int untimedRounds;
    private int slowRounds;

    Crew(int jobs, int threads) {
        this.jobs = jobs;
        this.helpers = Math.min(jobs, threads - 1);
        this.pool = Executors.newFixedThreadPool(
                Math.max(1, helpers),
                Thread.ofPlatform().daemon().name("bellman-environment-", 1).factory());
    }

    /** Runs {@code job} for each copy, and {@code meanwhile} on this thread, before them or beside them. */
    void run(IntConsumer job, Runnable meanwhile) {
        // One slow round may be a pause or a reset; two in a row are the environment's nature.
        if (slowRounds > 1) {
            judge(share(job, meanwhile));
            return;
        }
        meanwhile.run();
        boolean timed = helpers > 0 && --untimedRounds < 0;
        long start = timed ? System.nanoTime() : 0;
        for (int copy = 0; copy < jobs; copy++) {
            job.accept(copy);
        }
        if (timed) {
            judge(System.nanoTime() - start);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private void judge(long nanos) {
        boolean slow = nanos > WORTH_SHARING_NANOS;
        slowRounds = slow ? Math.min(2, slowRounds + 1) : 0;
        untimedRounds = slow ? 0 : ROUNDS_BETWEEN_TIMINGS;
    }

    /** Returns the time that the jobs took, added up over the threads. */
    private long share(IntConsumer job, Runnable meanwhile) {
        next.set(0);
        List<CompletableFuture<Long>> shares = new ArrayList<>();
        for (int i = 0; i < helpers; i++) {
            shares.add(CompletableFuture.supplyAsync(() -> drain(job), pool));
        }
        try {
            meanwhile.run();
            return drain(job)
                    + shares.stream().mapToLong(CompletableFuture::join).sum();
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
