package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Shape;

/**
 * The level common to all values, which follows the mean error rather than the optimizer. A network then learns only the
 * differences between states. Left to a ReLU network, a level far from 0 grows with the distance from familiar states, so where
 * every step has a cost, exploration stops.
 *
 * @param rate the share of the mean error by which the offset moves; 0 leaves the offset out
 */
public record ValueOffset(double rate) {
    private static final String NAME = "offset";

    /** The next offset, for a learner that computes its errors on the host. */
    public float follow(float offset, double meanError) {
        return offset + (float) (rate * meanError);
    }

    /** Adds an offset that is one of the network's variables. */
    public Node addTo(Node values, Parameters parameters) {
        return rate == 0 ? values : values.plus(variable(parameters).broadcast(values.shape()));
    }

    /** The objective, with that variable moved at each step by the scalar {@code meanError}. */
    public Objective follow(Objective objective, Parameters parameters, Node meanError) {
        if (rate == 0) {
            return objective;
        }
        Node offset = variable(parameters);
        return objective.assigning(((Op.Read) offset.op()).variable(), offset.plus(meanError.times(rate)));
    }

    private static Node variable(Parameters parameters) {
        return parameters.get(NAME, Shape.SCALAR, Initializers.constant(0));
    }
}
