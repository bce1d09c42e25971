package dev.bellman.algo.sac;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.nn.Layers;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.PolicyHeads;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueOffset;
import java.util.List;

/** The networks of soft actor-critic (Haarnoja et al., 2018). They take encoded observations, and see each action as -1 to 1. */
record Sac(SacSettings settings, Task task, Trunk trunk) implements Algorithm {
    static final String POLICY = "policy";

    @Override
    public Learner learner(Resources resources) {
        return new SacAgent(this, resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        return normal(new Parameters(POLICY), trunk.encode(observations)).squashed();
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    PolicyHeads.Normal normal(Parameters parameters, Node encoded) {
        return PolicyHeads.normal(trunk, parameters, trunk.features(parameters, encoded), task.actionCount());
    }

    /** Each critic's values {@code [batch]}, in reward units. They share the layers that make a vector of an image or a record. */
    List<Node> values(Parameters parameters, Node encoded, Node actions, Noise noise) {
        Node input = trunk.vector(parameters.child("shared"), encoded).concat(actions);
        return twins(parameters).stream().map(twin -> value(twin, input, noise)).toList();
    }

    static List<Parameters> twins(Parameters critics) {
        return List.of(critics.child("first"), critics.child("second"));
    }

    private Node value(Parameters parameters, Node input, Noise noise) {
        NetworkSettings network = settings.network();
        boolean normalized = settings.criticLayerNorm() || network.layerNorm();
        Layers layers = trunk.layers(Math.sqrt(2));
        Node x = input;
        for (int i = 0; i < network.hidden().size(); i++) {
            Activation activation = normalized ? Activation.IDENTITY : network.activation();
            x = layers.dense(parameters.child("dense" + i), x, network.hidden().get(i), activation);
            x = noise.dropout(x, settings.criticDropout());
            x = normalized ? Layers.layerNorm(parameters.child("dense_norm" + i), x, network.activation()) : x;
        }
        Node values = trunk.head(parameters.child("head"), x, 1, 1).reshape(x.dim(0));
        return new ValueOffset(settings.offsetRate()).addTo(values, parameters);
    }
}
