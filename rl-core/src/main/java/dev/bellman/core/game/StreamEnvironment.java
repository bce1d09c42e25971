package dev.bellman.core.game;

import dev.bellman.api.env.VectorEnvironment;

/**
 * A vector environment whose rows wait. {@link #step} takes the actions of the rows that were due, and may then write to any row of
 * the shard: what its last action led to, or the first observation of a row that has no episode. A reset may write nothing.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public interface StreamEnvironment<O, A> extends VectorEnvironment<O, A> {
    /** Whether the last step or reset wrote to the row. */
    boolean isDue(int row);
}
