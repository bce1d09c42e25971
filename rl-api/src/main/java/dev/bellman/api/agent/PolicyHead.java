package dev.bellman.api.agent;

import dev.bellman.api.graph.Node;
import java.util.List;

/** What a policy's network computes, from which Bellman picks actions. Masks are applied afterwards, by Bellman. */
public sealed interface PolicyHead {
    /** The nodes to compute. The first is {@code [batch, actions]}. */
    List<Node> outputs();

    /** Action values; the policy takes the legal action of highest value, the first among equals. */
    record Values(Node values) implements PolicyHead {
        @Override
        public List<Node> outputs() {
            return List.of(values);
        }
    }

    /** Unnormalised log-probabilities of discrete actions. */
    record Categorical(Node logits) implements PolicyHead {
        @Override
        public List<Node> outputs() {
            return List.of(logits);
        }
    }

    /** Independent normal distributions in the action's own units, both {@code [batch, actions]}. Actions are clipped to their box. */
    record Gaussian(Node mean, Node deviation) implements PolicyHead {
        @Override
        public List<Node> outputs() {
            return List.of(mean, deviation);
        }
    }

    /**
     * Independent normal distributions, both {@code [batch, actions]}, whose draws pass through tanh and are then stretched from
     * -1 to 1 over their box, which must be bounded.
     */
    record Squashed(Node mean, Node deviation) implements PolicyHead {
        @Override
        public List<Node> outputs() {
            return List.of(mean, deviation);
        }
    }
}
