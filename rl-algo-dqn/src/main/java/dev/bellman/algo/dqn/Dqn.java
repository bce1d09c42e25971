package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueOffset;

/** Q-learning from replayed experience. */
record Dqn(DqnSettings settings, Task task, QNetwork network) implements Algorithm {
    Dqn(DqnSettings settings, Task task) {
        this(
                settings,
                task,
                new QNetwork(
                        task,
                        new Trunk(task, settings.network()),
                        settings.dueling(),
                        settings.quantiles(),
                        new ValueOffset(settings.offsetRate())));
    }

    @Override
    public Learner learner(Resources resources) {
        return new DqnAgent(this, resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        Node values = network.onlineValues(observations);
        return new PolicyHead.Values(settings.scaleRewards() ? QNetwork.unscaled(values) : values);
    }

    @Override
    public double discount() {
        return settings.gamma();
    }
}
