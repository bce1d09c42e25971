package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Discrete;
import dev.bellman.nn.Recurrence;
import dev.bellman.nn.RewardUnit;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueLearning;
import dev.bellman.nn.ValueOffset;
import java.util.Optional;

/**
 * A network that gives the values of all actions in one pass.
 *
 * @param quantiles how many quantiles of the return it gives for each action, or 0 for only the mean
 */
record QNetwork(Task task, Trunk trunk, boolean dueling, int quantiles, ValueOffset offset) {
    static final String ONLINE = "online";

    static Optional<String> misfit(Task task) {
        return task.actions() instanceof Discrete ? Optional.empty() : Optional.of("it needs discrete actions");
    }

    /** Values in reward units, in those of the environment. */
    static Node unscaled(Node values) {
        return RewardUnit.toRewards(values);
    }

    /** The online network's action values of raw observations, in reward units. */
    Node onlineValues(Node observations) {
        return values(outputs(new Parameters(ONLINE), trunk.encode(observations)));
    }

    /** The action values that {@link #outputs} stand for. */
    Node values(Node outputs) {
        return quantiles > 0 ? outputs.mean(2) : outputs;
    }

    /** Values {@code [batch, actions]}, or the quantiles {@code [batch, actions, quantiles]} whose means they are. */
    Node outputs(Parameters parameters, Node encoded) {
        return heads(parameters, encoded, trunk.features(parameters, encoded));
    }

    /** Likewise through a trunk that may be recurrent. */
    Node outputs(Parameters parameters, Node encoded, Recurrence recurrence) {
        return heads(parameters, encoded, trunk.features(parameters, encoded, recurrence));
    }

    private Node heads(Parameters parameters, Node encoded, Node features) {
        int perAction = Math.max(1, quantiles);
        Node values = trunk.actionScores(parameters.child("actions"), encoded, features, perAction, 1);
        if (quantiles > 0) {
            values = values.reshape(values.dim(0), task.actionCount(), quantiles);
        }
        if (dueling) {
            Node stateValues = trunk.head(parameters.child("state"), features, perAction, 1);
            values = trunk.scoresElements()
                    ? ValueLearning.plusStateValues(stateValues, values)
                    : ValueLearning.dueling(stateValues, values);
        }
        return offset.addTo(values, parameters);
    }
}
