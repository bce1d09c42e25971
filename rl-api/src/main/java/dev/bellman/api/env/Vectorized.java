package dev.bellman.api.env;

import dev.bellman.api.space.RecordSpace;
import java.util.function.IntFunction;

/**
 * An {@link Environment} whose copies are better stepped in bulk. Training and evaluation then use its {@link VectorEnvironment},
 * and the single copy serves {@code rl check}, videos and recordings. Both play the same episodes.
 */
public interface Vectorized {
    /** A new vector environment with so many rows, which the caller closes. */
    VectorEnvironment<?, ?> vectorize(int rows);

    /** The environment of someone who has written only the vector form. {@code factory} is given the number of rows. */
    static <O, A> Environment<O, A> of(IntFunction<? extends VectorEnvironment<O, A>> factory) {
        VectorEnvironment<O, A> row = factory.apply(1);
        if (row.masked() && row.actionSpace() instanceof RecordSpace) {
            return new SingleRow.WithConstraints<>(factory, row);
        }
        return row.masked() ? new SingleRow.WithMasks<>(factory, row) : new SingleRow<>(factory, row);
    }
}
