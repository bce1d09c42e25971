package dev.bellman.api.graph;

import java.util.Optional;

/** A user's heads, on a trunk that may be the algorithm's own. */
record HeadedNetwork(Network trunk, Head outputs, boolean replacesTrunk) implements Network {
    @Override
    public Node features(Parameters parameters, Node observations) {
        return trunk.features(parameters, observations);
    }

    @Override
    public Optional<Head> head() {
        return Optional.of(outputs);
    }
}
