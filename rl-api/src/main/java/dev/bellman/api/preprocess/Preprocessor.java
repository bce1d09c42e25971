package dev.bellman.api.preprocess;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Space;
import java.util.Optional;

/**
 * Transforms observations, and rewards for learning. One instance serves a whole run and holds what is learned, which
 * is saved with the policy. Each stream of episodes gets a {@link Filter} of its own.
 *
 * @param <I> the type of observation that comes in
 * @param <O> the type that goes out
 */
public interface Preprocessor<I, O> extends Stateful {
    /**
     * The transformation of one stream of episodes. Several filters run at once on different threads. A filter does not
     * change or keep its argument, and may return the same array every time.
     *
     * @param <I> the type of observation that comes in
     * @param <O> the type that goes out
     */
    @FunctionalInterface
    interface Filter<I, O> extends Stateful {
        O apply(I observation);

        /** Forgets the past: the next observation is the first of an episode. */
        default void reset() {}

        @Override
        default void sync(State state) {}
    }

    Space<O> outputSpace();

    Filter<I, O> newFilter();

    /** The reward that learning sees. A pure function; reports always show the original. */
    default double reward(double reward) {
        return reward;
    }

    /** Whether its filters return each observation unchanged, as they do when it only shapes rewards. */
    default boolean keepsObservations() {
        return false;
    }

    /** Learns from an incoming observation. Called only in training, in a fixed order, while no filter runs. */
    default void learn(I observation) {}

    /**
     * If above 1, each output is that many of the latest inputs along a new first axis, oldest first, and the episode's
     * first stands in for those before it. A replay memory can then store each one once.
     */
    default int history() {
        return 1;
    }

    /**
     * The same transformation of a batch, with what was learned as constants, for an exported policy. Empty if a graph
     * cannot state it. Bytes may come in as floats, and go out as floats, from 0 to 255.
     */
    default Optional<Node> asGraph(Node batch) {
        return Optional.empty();
    }

    @Override
    default void sync(State state) {}
}
