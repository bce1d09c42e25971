package dev.bellman.core.collect;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.env.RowException;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.core.game.StreamEnvironment;
import java.util.OptionalLong;

/** Steps a vector environment into a collector, shard by shard, and starts a row's next episode when one ends. */
public final class VectorRunner {
    /** Says which episodes are played, and is told of their steps. It is called on the thread of the row's shard. */
    public interface Episodes {
        /** The seed of the row's next episode, or empty to leave the row idle. */
        OptionalLong next(int row);

        default void started(int row) {}

        /** The collector has recorded a step of the row, which may have ended its episode. */
        default void stepped(int row) {}

        /** Where the row is, for a message: "of episode 3 in copy 0", say. */
        String place(int row);

        RuntimeException failure(String when, Throwable cause);
    }

    /** Work on the rows of one shard. */
    @FunctionalInterface
    public interface ShardJob {
        void run(int from, int to);
    }

    private final VectorEnvironment<?, ?> environment;
    private final Collector collector;
    private final Episodes episodes;
    private final ShardScheduler scheduler;
    private final ShardJob stepShard;
    private final OptionalLong[] seeds;

    public VectorRunner(VectorEnvironment<?, ?> environment, Collector collector, Episodes episodes, ThreadPool pool) {
        this.environment = environment;
        this.collector = collector;
        this.episodes = episodes;
        this.stepShard = environment instanceof StreamEnvironment<?, ?> streams
                ? (from, to) -> stepStreams(streams, from, to)
                : this::step;
        seeds = new OptionalLong[collector.rows()];
        this.scheduler = new ShardScheduler(collector.rows(), environment.shardRows(), pool);
    }

    /** Starts an episode in every row that has none. */
    public void start() {
        forEachShard(this::resetIdle);
        collector.showOpenings();
    }

    /** Takes the agent's actions. This thread does {@code meanwhile} before the steps, or beside them. */
    public void step(Runnable meanwhile) {
        scheduler.run(stepShard, meanwhile);
    }

    public void forEachShard(ShardJob job) {
        scheduler.run(job, () -> {});
    }

    /** A shard of one row has a path without loops, which would take a fifth of a tabular step. */
    private void step(int from, int to) {
        if (to - from > 1) {
            stepRows(from, to);
        } else if (collector.isPlaying(from)) {
            collector.send(from);
            stepEnvironment(from, to, from);
            record(from);
            if (!collector.isPlaying(from)) {
                reset(from, episodes.next(from));
            }
        }
    }

    private void stepEnvironment(int from, int to, int first) {
        try {
            environment.step(from, to, collector.steps());
        } catch (RowException e) {
            throw episodes.failure(atStep(e.row()), e);
        } catch (Throwable e) {
            String rows = to - from == 1 ? "" : "in rows " + from + " to " + (to - 1) + ", with row " + first + " ";
            throw episodes.failure(rows + atStep(first), e);
        }
    }

    private void stepRows(int from, int to) {
        int first = -1;
        for (int row = from; row < to; row++) {
            if (collector.isPlaying(row)) {
                collector.send(row);
                first = first < 0 ? row : first;
            }
        }
        if (first < 0) {
            return;
        }
        stepEnvironment(from, to, first);
        for (int row = from; row < to; row++) {
            if (collector.isPlaying(row)) {
                record(row);
            }
        }
        resetIdle(from, to);
    }

    /** The environment hears of all the resets before the first, so that it may do them at once. */
    private void resetIdle(int from, int to) {
        for (int row = from; row < to; row++) {
            seeds[row] = collector.isPlaying(row) ? OptionalLong.empty() : episodes.next(row);
            if (seeds[row].isPresent()) {
                environment.announceReset(row, seeds[row].getAsLong());
            }
        }
        for (int row = from; row < to; row++) {
            reset(row, seeds[row]);
        }
    }

    /** Some row of a shard is always deciding. */
    private void stepStreams(StreamEnvironment<?, ?> streams, int from, int to) {
        int first = -1;
        for (int row = from; row < to; row++) {
            if (collector.isDeciding(row)) {
                collector.send(row);
                first = first < 0 ? row : first;
            }
        }
        stepEnvironment(from, to, first);
        for (int row = from; row < to; row++) {
            if (streams.isDue(row) && collector.isPlaying(row)) {
                record(row);
                reset(row, collector.isPlaying(row) ? OptionalLong.empty() : episodes.next(row));
            } else if (streams.isDue(row)) {
                begin(row);
            }
        }
    }

    private void record(int row) {
        try {
            collector.record(row);
        } catch (Throwable e) {
            throw episodes.failure(atStep(row), e);
        }
        episodes.stepped(row);
    }

    private void reset(int row, OptionalLong seed) {
        if (seed.isEmpty()) {
            return;
        }
        try {
            environment.reset(row, seed.getAsLong(), collector.steps());
        } catch (Throwable e) {
            throw episodes.failure(
                    "at the reset " + episodes.place(e instanceof RowException known ? known.row() : row), e);
        }
        if (!(environment instanceof StreamEnvironment<?, ?> streams) || streams.isDue(row)) {
            begin(row);
        }
    }

    private void begin(int row) {
        try {
            collector.begin(row);
        } catch (Throwable e) {
            throw episodes.failure("at the reset " + episodes.place(row), e);
        }
        episodes.started(row);
    }

    private String atStep(int row) {
        return "at step " + (collector.length(row) + 1) + " " + episodes.place(row);
    }
}
