package dev.bellman.api.graph;

import java.util.Optional;

/** The trunk of a neural network. An algorithm puts heads on top, which are linear unless {@link #head} says otherwise. */
@FunctionalInterface
public interface Network {
    /**
     * States the features {@code [batch, width]} of a batch of observations. These come as floats: a discrete one as a
     * one-hot row, an image as {@code [batch, height, width, channels]} from 0 to 1, and anything else as a flat row.
     */
    Node features(Parameters parameters, Node observations);

    /** What replaces the heads. */
    default Optional<Head> head() {
        return Optional.empty();
    }

    /** Whether {@link #features} replaces the trunk that the algorithm's settings describe. */
    default boolean replacesTrunk() {
        return true;
    }

    /** This trunk under other heads. */
    default Network withHead(Head head) {
        return new HeadedNetwork(this, head, true);
    }

    /** Other heads on the algorithm's own trunk. */
    static Network ofHead(Head head) {
        return new HeadedNetwork((parameters, observations) -> observations, head, false);
    }

    /** The last layers of a policy or a value. */
    @FunctionalInterface
    interface Head {
        /**
         * States the outputs {@code [rows, width]} of features {@code [rows, ...]}, or gives empty to keep the linear head.
         * {@link Parameters#prefix} says which head this is. For a pick, the rows are the list's elements.
         */
        Optional<Node> outputs(Parameters parameters, Node features, int width);
    }
}
