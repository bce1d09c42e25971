package dev.bellman.core.collect;

import dev.bellman.api.ThreadPool;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Does one job for each shard of rows, on the run's threads when the jobs are slow enough to pay for waking them. The jobs are
 * independent, so the choice changes no result.
 */
final class ShardScheduler {
    /** Waking a thread and waiting for it costs some tens of microseconds. */
    private static final long WORTH_SHARING_NANOS = 100_000;

    private static final long MOST_CREDIT_NANOS = 2_000_000_000;

    /** Rounds that follow each other faster than this are not timed one by one: the clock would slow them. */
    private static final long WORTH_TIMING_NANOS = 5_000;

    private static final int ROUNDS_IN_A_WINDOW = 256;
    private static final int MOST_PARTS_PER_THREAD = 16;

    private final int rows;
    private final int shardRows;
    private final int shards;
    private final ThreadPool pool;

    /** The time that jobs took, less what sharing them costs. It carries sharing over the quick rounds between waits. */
    private long credit;

    private long windowStart = System.nanoTime();
    private int roundsLeftInWindow = ROUNDS_IN_A_WINDOW;
    private long timedRounds = ROUNDS_IN_A_WINDOW;
    private long meanwhileEnd;

    ShardScheduler(int rows, int shardRows, ThreadPool pool) {
        this.rows = rows;
        this.shardRows = Math.clamp(shardRows, 1, rows);
        this.shards = Math.ceilDiv(rows, this.shardRows);
        this.pool = pool;
    }

    /** Runs {@code job} for each shard, and {@code meanwhile} on this thread, before them or beside them. */
    void run(VectorRunner.ShardJob job, Runnable meanwhile) {
        if (credit > 0) {
            share(0, job, meanwhile);
            return;
        }
        meanwhile.run();
        if (pool.threads() > 1 && isTimed()) {
            runTimed(job);
        } else if (shards == 1) {
            job.run(0, rows);
        } else {
            run(job, 0, shards);
        }
    }

    private void run(VectorRunner.ShardJob job, int first, int end) {
        for (int shard = first; shard < end; shard++) {
            job.run(shard * shardRows, Math.min(rows, (shard + 1) * shardRows));
        }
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
    private void runTimed(VectorRunner.ShardJob job) {
        long start = System.nanoTime();
        for (int done = 1; done <= shards; done++) {
            run(job, done - 1, done);
            if (Integer.bitCount(done) == 1 || done == shards) {
                credit = Math.clamp(System.nanoTime() - start - WORTH_SHARING_NANOS, 0, MOST_CREDIT_NANOS);
                if (credit > 0 && done < shards) {
                    share(done, job, () -> {});
                    return;
                }
            }
        }
    }

    private void share(int first, VectorRunner.ShardJob job, Runnable meanwhile) {
        int count = shards - first;
        int parts = Math.min(count, MOST_PARTS_PER_THREAD * pool.threads());
        AtomicLong work = new AtomicLong();
        pool.run(
                parts,
                (part, _) -> {
                    long start = System.nanoTime();
                    run(
                            job,
                            first + (int) ((long) count * part / parts),
                            first + (int) ((long) count * (part + 1) / parts));
                    work.addAndGet(System.nanoTime() - start);
                },
                () -> {
                    meanwhile.run();
                    meanwhileEnd = System.nanoTime();
                });
        // On a busy machine, waiting for the other threads costs far more than usual.
        long cost = Math.max(WORTH_SHARING_NANOS, System.nanoTime() - meanwhileEnd - work.get());
        credit = Math.clamp(credit + work.get() - cost, 0, MOST_CREDIT_NANOS);
    }
}
