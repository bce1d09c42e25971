package dev.bellman.nn;

import dev.bellman.api.graph.Node;

/** The rules of soft actor-critic (Haarnoja et al., 2018), which values a policy's entropy beside its rewards. */
public final class SoftLearning {
    private static final double LOG_FOUR = 1.3862943611198906;

    private SoftLearning() {}

    /** {@code log(1 - tanh(x)^2)}, in a form that stays exact where tanh rounds to 1. */
    public static Node logTanhSlope(Node x) {
        Node exponent = x.abs().times(-2);
        return exponent.plus(LOG_FOUR).minus(exponent.exp().plus(1).log().times(2));
    }

    /**
     * The log-density {@code [batch]} of {@code tanh(draws)}, where {@code draws = means + deviations * noise} and the noise is standard
     * normal. All are {@code [batch, actions]}.
     */
    public static Node squashedLogProbability(Node draws, Node noise, Node logDeviations) {
        Node normal =
                noise.square().times(-0.5).minus(PolicyLearning.LOG_ROOT_TWO_PI).minus(logDeviations);
        return normal.minus(logTanhSlope(draws)).sum(1);
    }

    /**
     * The value {@code [batch]} of a drawn action, with its share of the policy's entropy at the scalar {@code temperature}. Critics
     * bootstrap from it, and the policy climbs it.
     */
    public static Node softValue(Node actionValues, Node logProbabilities, Node temperature) {
        return actionValues.minus(logProbabilities.times(temperature.broadcast(logProbabilities.shape())));
    }

    /** The scalar loss that raises the temperature while the scalar {@code entropy} is below its target, and lowers it above. */
    public static Node temperatureLoss(Node logTemperature, Node entropy, double targetEntropy) {
        return logTemperature.times(entropy.minus(targetEntropy).stopGradient());
    }
}
