package dev.bellman.api.agent;

import dev.bellman.api.graph.Node;
import java.util.List;
import java.util.function.Function;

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

    /**
     * A record action: a head for each of its {@link dev.bellman.api.space.ActionParts parts}, given the parts before it. The logits of a pick may
     * stop short of its list's bound, after the batch's longest list.
     *
     * @param actions an input {@code [batch, parts]} for the parts chosen so far
     * @param parts the heads given that input
     * @param given states the heads given any other such node
     * @param leading how many of the first parts any head depends on
     */
    record Composite(Node actions, List<PolicyHead> parts, Function<Node, List<PolicyHead>> given, int leading)
            implements PolicyHead {
        @Override
        public List<Node> outputs() {
            return parts.stream().flatMap(part -> part.outputs().stream()).toList();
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
