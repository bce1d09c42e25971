package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;

/** Losses before any mean is taken, so that a caller can weigh or mask them. */
public final class Losses {
    private Losses() {}

    /** The square of each difference. */
    public static Node squaredError(Node predictions, Node targets) {
        return predictions.minus(targets).square();
    }

    /** Half the square of each difference up to {@code threshold}, and a straight line beyond: the gradient is clipped there. */
    public static Node huber(Node predictions, Node targets, double threshold) {
        Node error = predictions.minus(targets);
        // The loss is flat in the clipped error wherever that can move, so no gradient need pass through it.
        Node clipped = error.clip(-threshold, threshold).stopGradient();
        return clipped.times(error.minus(clipped.times(0.5)));
    }

    /**
     * The cross-entropy {@code [batch]} of the softmax of {@code logits}, {@code [batch, classes]}. The labels are integers
     * {@code [batch]}, or probabilities in the shape of the logits.
     */
    public static Node crossEntropy(Node logits, Node labels) {
        Node logs = logits.logSoftmax();
        return (labels.type() == DataType.INT
                        ? logs.pick(labels)
                        : logs.times(labels).sum(1))
                .negate();
    }
}
