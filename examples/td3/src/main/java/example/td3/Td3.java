package example.td3;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.Layers;
import dev.bellman.nn.Trunk;

/** The networks of TD3 (Fujimoto, van Hoof and Meger, 2018). They see each action's range as -1 to 1. */
record Td3(Td3Settings settings, Task task, Trunk trunk, ActionScale scale) implements Algorithm {
    @Override
    public Learner learner(Resources resources) {
        return new Td3Agent(this, resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        Node actions = actor(new Parameters("online"), trunk.encode(observations));
        return new PolicyHead.Gaussian(scale.toActions(actions), scale.toDistances(actions.filled(settings.noise())));
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    Node actor(Parameters networks, Node encoded) {
        Parameters actor = networks.child("actor");
        return trunk.head(actor.child("head"), trunk.features(actor, encoded), task.actionCount(), 0.01)
                .tanh();
    }

    Node critic(Parameters networks, int twin, Node encoded, Node actions) {
        Parameters critic = networks.child("critics").child("twin" + twin);
        Node joined = trunk.features(critic, encoded).concat(actions);
        Node hidden = Layers.uniform().dense(critic.child("joint"), joined, 64, Activation.RELU);
        return trunk.head(critic.child("head"), hidden, 1, 1).reshape(actions.dim(0));
    }
}
