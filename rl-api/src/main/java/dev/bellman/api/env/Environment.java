package dev.bellman.api.env;

import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * One copy of a simulator. Bellman makes as many as it needs, resets them, applies the step limit and copies what they
 * return, so an environment may reuse its observation array. One thread at a time calls each copy.
 *
 * <p>An episode must follow from its seed and its actions alone. That is what lets a checkpoint restore it, by
 * replaying them. An environment whose episodes are too long for that implements {@link dev.bellman.api.Stateful}.
 *
 * <p>It may also implement {@link Masked}, {@link Rendered}, {@link Modelled}, {@link GridWorld}, {@link Benchmarked} or
 * {@link Vectorized}.
 *
 * @param <O> an observation: {@code Integer}, {@code float[]} or {@code byte[]}
 * @param <A> an action: {@code Integer} or {@code float[]}
 */
public interface Environment<O, A> extends AutoCloseable {
    Space<O> observationSpace();

    ActionSpace<A> actionSpace();

    /** Starts an episode, forgetting all earlier ones, and returns its first observation. */
    O reset(long seed);

    /** Takes a legal action from the action space. Bellman never calls this on a finished episode. */
    Step<O> step(A action);

    /** The number of steps after which Bellman truncates an episode. */
    default OptionalInt stepLimit() {
        return OptionalInt.empty();
    }

    /** The mean return at which the task counts as solved. */
    default OptionalDouble passMark() {
        return OptionalDouble.empty();
    }

    @Override
    default void close() {}
}
