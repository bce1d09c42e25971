package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.Shape;
import java.util.function.Supplier;

/**
 * The heads of stochastic policies. Algorithms that state theirs here, under the same parameters, can start from each other's policies.
 *
 * @param initialDeviation that of a real number, in halves of its range
 */
public record PolicyHeads(Task task, Trunk trunk, double initialDeviation) {
    /** The name of each variable that holds the logarithms of deviations which do not depend on the observation. */
    public static final String LOG_DEVIATION = "log_deviation";

    /** Small first outputs make the first policy nearly uniform. */
    private static final double GAIN = 0.01;

    private static final double LEAST_LOG_DEVIATION = -20;
    private static final double MOST_LOG_DEVIATION = 2;

    /** Normal distributions before tanh, both {@code [batch, actions]}. */
    public record Normal(Node means, Node logDeviations) {
        public PolicyHead squashed() {
            return new PolicyHead.Squashed(means, logDeviations.exp());
        }
    }

    /** For any kind of action, from {@link Trunk#encode encoded} observations and the trunk's features of them. */
    public PolicyHead head(Parameters policy, Node encoded, Node features) {
        Supplier<Node> outputs = () -> trunk.head(policy.child("head"), features, task.actionCount(), GAIN);
        return switch (task.actions()) {
            case Discrete _ -> new PolicyHead.Categorical(outputs.get());
            case Box box -> gaussian(policy, outputs.get(), new ActionScale(box));
            case RecordSpace<?> _ ->
                new RecordHeads(trunk, task.parts().orElseThrow(), initialDeviation)
                        .head(policy.child("parts"), encoded, features);
        };
    }

    /** For so many real actions, with deviations that depend on the observation. */
    public static Normal normal(Trunk trunk, Parameters policy, Node features, int count) {
        Node outputs = trunk.head(policy.child("head"), features, 2 * count, GAIN);
        return new Normal(
                outputs.slice(0, count), outputs.slice(count, 2 * count).clip(LEAST_LOG_DEVIATION, MOST_LOG_DEVIATION));
    }

    private PolicyHead gaussian(Parameters policy, Node outputs, ActionScale scale) {
        Node logDeviations = policy.get(
                LOG_DEVIATION, Shape.of(task.actionCount()), Initializers.constant(StrictMath.log(initialDeviation)));
        return new PolicyHead.Gaussian(
                scale.toActions(outputs), scale.toDistances(logDeviations.exp().repeatRows(outputs.dim(0))));
    }
}
