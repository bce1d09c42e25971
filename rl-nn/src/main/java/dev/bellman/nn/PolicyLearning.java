package dev.bellman.nn;

import dev.bellman.api.graph.Node;

/** The rules of policy gradients. Losses, log-probabilities, advantages and entropies are all {@code [batch]}. */
public final class PolicyLearning {
    /** The logarithm of the normal density's divisor, the root of 2 pi. */
    public static final double LOG_ROOT_TWO_PI = 0.9189385332046727;

    private PolicyLearning() {}

    /** The loss whose gradient is the policy gradient (Williams, 1992). */
    public static Node policyGradientLoss(Node logProbabilities, Node advantages) {
        return logProbabilities.times(advantages.stopGradient()).negate();
    }

    /** PPO's loss (Schulman et al., 2017): no gain from moving a probability's ratio further from 1 than the scalar {@code clip}. */
    public static Node clippedLoss(Node ratios, Node advantages, Node clip) {
        Node low = Node.scalar(1).minus(clip).broadcast(ratios.shape());
        Node high = clip.plus(1).broadcast(ratios.shape());
        Node fixed = advantages.stopGradient();
        return ratios.times(fixed).min(ratios.max(low).min(high).times(fixed)).negate();
    }

    /** The entropy of each row of {@link Node#logSoftmax log-probabilities}. Masked actions add nothing. */
    public static Node categoricalEntropy(Node logProbabilities) {
        return logProbabilities.exp().times(logProbabilities).sum(1).negate();
    }

    /**
     * The mean over each row's legal actions of minus their log-probability. As a penalty it keeps every action in use, where
     * an entropy bonus fades with the probability (Agarwal et al., 2021).
     */
    public static Node logBarrier(Node logProbabilities) {
        Node legal = logProbabilities.greater(-1e20);
        return legal.select(logProbabilities, logProbabilities.filled(0))
                .sum(1)
                .dividedBy(legal.sum(1))
                .negate();
    }

    /** The log-density of each row of actions under independent normal distributions; all are {@code [batch, actions]}. */
    public static Node gaussianLogProbability(Node actions, Node means, Node logDeviations) {
        Node distances = actions.minus(means).times(logDeviations.negate().exp());
        return distances
                .square()
                .times(-0.5)
                .minus(logDeviations)
                .minus(LOG_ROOT_TWO_PI)
                .sum(1);
    }

    /** The entropy of independent normal distributions, from {@code [batch, actions]}. */
    public static Node gaussianEntropy(Node logDeviations) {
        return logDeviations.plus(0.5 + LOG_ROOT_TWO_PI).sum(1);
    }

    /** Gives the first {@code count} advantages mean 0 and sample deviation 1. A single one stays as it is. */
    public static void normalize(float[] advantages, int count) {
        if (count < 2) {
            return;
        }
        double mean = mean(advantages, count);
        double scale = 1 / (Math.sqrt(squares(advantages, count) / (count - 1)) + 1e-8);
        for (int i = 0; i < count; i++) {
            advantages[i] = (float) ((advantages[i] - mean) * scale);
        }
    }

    /** The share of the variance of the first {@code count} returns that the values foresaw; 0 if they have none. */
    public static double explainedVariance(float[] returns, float[] advantages, int count) {
        double total = squares(returns, count);
        return total > 0 ? 1 - squares(advantages, count) / total : 0;
    }

    /** The mean of the first {@code count} values. */
    public static double mean(float[] values, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum / count;
    }

    static double squares(float[] values, int count) {
        double mean = mean(values, count);
        double squares = 0;
        for (int i = 0; i < count; i++) {
            squares += (values[i] - mean) * (values[i] - mean);
        }
        return squares;
    }
}
