package dev.bellman.api.agent;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a policy's network computes, from which Bellman picks actions. Masks are applied afterwards, by Bellman. */
public sealed interface PolicyHead {
    /** The nodes to compute. The first is {@code [batch, actions]}. */
    List<Node> outputs();

    /** The head that actions are picked from: this one, or the one inside a {@link Recurrent} head. */
    default PolicyHead actionHead() {
        return this;
    }

    /**
     * A head with memory: it also reads a state that each row carries from step to step. The state is zeros at the start of an
     * episode and after a lost life.
     *
     * @param head of any other kind
     * @param state an input of floats {@code [batch, width]}, named {@link #STATE}
     * @param nextState what that input is at the row's next step
     */
    record Recurrent(PolicyHead head, Node state, Node nextState) implements PolicyHead {
        /** The name of the state's input. */
        public static final String STATE = "state";

        public Recurrent {
            if (head instanceof Recurrent
                    || state.shape().rank() != 2
                    || !state.op().equals(new Op.Input(STATE, DataType.FLOAT, nextState.shape()))) {
                throw new IllegalArgumentException(
                        "A recurrent head wraps one of another kind, and reads an input named state, of floats [batch, width] like its next state");
            }
        }

        @Override
        public List<Node> outputs() {
            return Stream.concat(head.outputs().stream(), Stream.of(nextState)).toList();
        }

        @Override
        public PolicyHead actionHead() {
            return head;
        }
    }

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
