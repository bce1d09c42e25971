package dev.bellman.api.graph;

import dev.bellman.api.tensor.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A change to variables that a run commits at its end. The optimizer steps are coarse: a backend may run one as a single
 * kernel, or use its {@link #expand expansion}, which defines it. A kernel may flush moments below 1e-30 to zero.
 */
public sealed interface Update {
    /** The nodes whose values this update needs. */
    List<Node> operands();

    /** The same change as plain assignments, one for each variable that it writes. */
    List<Assign> expand();

    /** Sets a variable to a node's value. */
    record Assign(Variable variable, Node value) implements Update {
        public Assign {
            if (value.type() != DataType.FLOAT || !value.shape().equals(variable.shape())) {
                throw new IllegalArgumentException("Cannot assign " + value + " to " + variable);
            }
        }

        @Override
        public List<Node> operands() {
            return List.of(value);
        }

        @Override
        public List<Assign> expand() {
            return List.of(this);
        }
    }

    /**
     * What every optimizer step has.
     *
     * @param scale a scalar that multiplies the gradient first, which is how clipping by norm enters
     * @param rate a scalar: the learning rate
     */
    record Descent(Variable weights, Node gradient, Node scale, Node rate) {
        private Node scaledGradient() {
            return gradient.times(scale.broadcast(weights.shape()));
        }

        private Assign along(Node direction) {
            return new Assign(weights, weights.read().minus(direction.times(rate.broadcast(weights.shape()))));
        }

        private List<Node> operands() {
            return List.of(gradient, scale, rate);
        }
    }

    /** Gradient descent with momentum. */
    record Momentum(Descent descent, Variable velocity, float momentum) implements Update {
        @Override
        public List<Node> operands() {
            return descent.operands();
        }

        @Override
        public List<Assign> expand() {
            Node next = velocity.read().times(momentum).plus(descent.scaledGradient());
            return List.of(new Assign(velocity, next), descent.along(next));
        }
    }

    /**
     * RMSProp, centred if it has a {@code mean}. Epsilon is added inside the root if {@code epsilonInsideRoot}, as in the
     * DQN paper, and otherwise outside, as in PyTorch.
     */
    record RmsProp(
            Descent descent,
            Variable meanSquare,
            Optional<Variable> mean,
            double decay,
            float epsilon,
            boolean epsilonInsideRoot)
            implements Update {
        @Override
        public List<Node> operands() {
            return descent.operands();
        }

        @Override
        public List<Assign> expand() {
            Node gradient = descent.scaledGradient();
            Assign second = average(meanSquare, gradient.square(), decay);
            Optional<Assign> first = mean.map(variable -> average(variable, gradient, decay));
            Node variance = first.map(
                            m -> second.value().minus(m.value().square()).max(0))
                    .orElse(second.value());
            Node root = epsilonInsideRoot
                    ? variance.plus(epsilon).sqrt()
                    : variance.sqrt().plus(epsilon);
            return Stream.concat(first.stream(), Stream.of(second, descent.along(gradient.dividedBy(root))))
                    .toList();
        }
    }

    /**
     * Adam (Kingma and Ba, 2015). The step count stays on the host: at step t the caller passes the rate times
     * {@code sqrt(1 - beta2^t) / (1 - beta1^t)}, and the scalar {@code epsilon} times {@code sqrt(1 - beta2^t)}.
     */
    record Adam(Descent descent, Variable mean, Variable meanSquare, double beta1, double beta2, Node epsilon)
            implements Update {
        @Override
        public List<Node> operands() {
            return Stream.concat(descent.operands().stream(), Stream.of(epsilon))
                    .toList();
        }

        @Override
        public List<Assign> expand() {
            Node gradient = descent.scaledGradient();
            Assign first = average(mean, gradient, beta1);
            Assign second = average(meanSquare, gradient.square(), beta2);
            Node root = second.value().sqrt().plus(epsilon.broadcast(mean.shape()));
            return List.of(first, second, descent.along(first.value().dividedBy(root)));
        }
    }

    private static Assign average(Variable variable, Node sample, double decay) {
        return new Assign(variable, variable.read().times(decay).plus(sample.times(1 - decay)));
    }
}
