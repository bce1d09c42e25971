package dev.bellman.api.env;

import dev.bellman.api.Stateful;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * Several streams of episodes, a row each, that step together. It is the only kind of environment that Bellman's loop knows: plain
 * ones are adapted to it. Implement it to step many copies in bulk, and offer it through {@link Vectorized#of}.
 *
 * <p>Bellman alone resets a row, and applies the step limit. An episode must follow from its seed and its actions alone,
 * whichever row plays it and whatever the other rows do.
 *
 * <p>It may also implement {@link Baselines}. The rules then play on instances of one row.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public interface VectorEnvironment<O, A> extends AutoCloseable {
    Space<O> observationSpace();

    ActionSpace<A> actionSpace();

    /** Starts an episode in one row, and writes its first observation and mask. */
    void reset(int row, long seed, StepBatch batch);

    /**
     * Says that {@link #reset} is about to be called for this row with this seed, so that slow resets of a shard can overlap. The
     * next reset in the shard may then write every row that was announced.
     */
    default void announceReset(int row, long seed) {}

    /** Takes the actions of the {@link StepBatch#active} rows from {@code from} up to {@code to}, and writes what they led to. */
    void step(int from, int to, StepBatch batch);

    /**
     * The rows in a shard. Each call of {@link #step} covers one shard. One thread at a time works on a shard, and different shards
     * may work at once.
     */
    default int shardRows() {
        return Integer.MAX_VALUE;
    }

    /** Whether it writes {@link StepBatch#masks}, or for record actions calls {@link StepBatch#setConstraints} at each reset. */
    default boolean masked() {
        return false;
    }

    /** What saves and restores a row's episode. If there is none, a checkpoint restores it by replaying its actions. */
    default Optional<Stateful> state(int row) {
        return Optional.empty();
    }

    /** As {@link Measured#metrics}, for a row whose episode has just ended. It is called on the thread of the row's shard. */
    default Map<String, Double> metrics(int row) {
        return Map.of();
    }

    /** As {@link Environment#stepLimit}. */
    default OptionalInt stepLimit() {
        return OptionalInt.empty();
    }

    /** As {@link Environment#passMark}. */
    default OptionalDouble passMark() {
        return OptionalDouble.empty();
    }

    @Override
    default void close() {}
}
