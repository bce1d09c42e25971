package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueLearning;
import dev.bellman.nn.ValueOffset;

/** The Q-network, which gives the values of all actions in one pass. */
record Dqn(DqnSettings settings, Task task, Trunk trunk) implements Algorithm {
    static final String ONLINE = "online";

    /** The reward that the networks count as 1. */
    static final Variable REWARD_UNIT = new Variable("rewards/unit", Shape.SCALAR);

    @Override
    public Learner learner(Resources resources) {
        return new DqnAgent(this, resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        Node values = values(new Parameters(ONLINE), trunk.encode(observations));
        return new PolicyHead.Values(
                settings.scaleRewards() ? values.times(REWARD_UNIT.read().broadcast(values.shape())) : values);
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    /** The action values of encoded observations, in reward units. */
    Node values(Parameters parameters, Node encoded) {
        return values(outputs(parameters, encoded));
    }

    /** The action values that {@link #outputs} stand for. */
    Node values(Node outputs) {
        return settings.quantiles() > 0 ? outputs.mean(2) : outputs;
    }

    /** Those values {@code [batch, actions]}, or the quantiles {@code [batch, actions, quantiles]} whose means they are. */
    Node outputs(Parameters parameters, Node encoded) {
        int perAction = Math.max(1, settings.quantiles());
        Node features = trunk.features(parameters, encoded);
        Node values = trunk.head(parameters.child("actions"), features, task.actionCount() * perAction, 1);
        if (settings.quantiles() > 0) {
            values = values.reshape(values.dim(0), task.actionCount(), perAction);
        }
        if (settings.dueling()) {
            values = ValueLearning.dueling(trunk.head(parameters.child("state"), features, perAction, 1), values);
        }
        return new ValueOffset(settings.offsetRate()).addTo(values, parameters);
    }
}
