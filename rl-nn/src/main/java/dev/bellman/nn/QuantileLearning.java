package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/**
 * The rules of learning quantiles of the return (Dabney et al., 2018). A row of n quantiles stands for the levels
 * {@code tau_i = (i + 0.5) / n}, and its mean is the value. Targets are {@code [batch, samples]}, each as likely as the others.
 */
public final class QuantileLearning {
    private QuantileLearning() {}

    /** From {@code [batch, actions, n]}, the quantiles {@code [batch, n]} of each row's action. */
    public static Node pick(Node quantiles, Node actions) {
        return quantiles
                .times(actions.oneHot(quantiles.dim(1)).repeatColumns(quantiles.dim(2)))
                .sum(1);
    }

    /** {@code reward + discount * quantile} for each of the next action's quantiles. It passes no gradient. */
    public static Node target(Node rewards, Node discounts, Node nextQuantiles) {
        int count = nextQuantiles.dim(1);
        return ValueLearning.target(rewards.repeatColumns(count), discounts.repeatColumns(count), nextQuantiles);
    }

    /**
     * Each row's mean of {@code |tau - [u < 0]| huber(u) / threshold} over all pairs {@code u = target - quantile}. At a
     * threshold of 0 the last factor is {@code |u|}, and the minimum lies exactly at the quantiles.
     */
    public static Node loss(Node quantiles, Node targets, double threshold) {
        Node errors = pairwiseErrors(quantiles, targets);
        Node sizes = threshold == 0
                ? errors
                : errors.minus(errors.clip(-threshold, threshold).times(0.5).stopGradient());
        return slopes(errors, threshold).times(sizes).flatten().mean(1);
    }

    /**
     * How fast each row's {@link #loss} falls as all its quantiles rise: from -0.5 if all targets lie far below them, to 0.5 if
     * far above.
     */
    public static Node slope(Node quantiles, Node targets, double threshold) {
        return slopes(pairwiseErrors(quantiles, targets), threshold).flatten().mean(1);
    }

    /** {@code [batch, samples, n]}. */
    private static Node pairwiseErrors(Node quantiles, Node targets) {
        Node repeated = targets.repeatColumns(quantiles.dim(1));
        return repeated.minus(quantiles.reshape(repeated.shape().with(1, 1)).broadcast(repeated.shape()));
    }

    private static Node slopes(Node errors, double threshold) {
        Node signed = levels(errors.dim(2))
                .broadcast(errors.shape())
                .minus(errors.filled(0).greater(errors));
        return (threshold == 0
                        ? signed
                        : signed.times(errors.abs().times(1 / threshold).min(1)))
                .stopGradient();
    }

    private static Node levels(int count) {
        float[] levels = new float[count];
        for (int i = 0; i < count; i++) {
            levels[i] = (i + 0.5f) / count;
        }
        return Node.constant(Tensor.ofFloats(Shape.of(1, 1, count), levels));
    }
}
