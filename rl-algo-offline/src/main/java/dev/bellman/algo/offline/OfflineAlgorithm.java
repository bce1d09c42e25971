package dev.bellman.algo.offline;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.graph.Node;
import java.util.function.Function;

/** A policy network, and how to make the learner that fits it to a log. */
record OfflineAlgorithm(PolicyNetwork network, double discount, Function<Resources, Learner> learners)
        implements Algorithm {
    @Override
    public Learner learner(Resources resources) {
        return learners.apply(resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        return network.policy(observations);
    }
}
