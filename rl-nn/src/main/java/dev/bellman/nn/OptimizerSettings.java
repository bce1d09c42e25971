package dev.bellman.nn;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;

/** How an {@link Optimizer} steps. An algorithm nests this record in its own settings. */
public record OptimizerSettings(
        @Setting(value = "adam", doc = "The update rule.") Method method,

        @Setting(value = "0.001", min = 0, doc = "The step size, or its schedule.")
        Schedule learningRate,

        @Setting(value = "0", min = 0, doc = "Gradients are scaled down to this joint norm; 0 leaves them alone.")
        double maxGradientNorm,

        @Setting(
                value = "0.9",
                min = 0,
                max = 1,
                doc = "The decay of SGD's velocity and of Adam's mean gradient (beta 1).")
        double momentum,

        @Setting(
                value = "0.999",
                min = 0,
                max = 1,
                doc = "The decay of RMSProp's averages and of Adam's mean square (beta 2).")
        double decay,

        @Setting(value = "1.0e-8", min = 0, doc = "What Adam and RMSProp add to their divisor.")
        double epsilon,

        @Setting(value = "false", doc = "Whether RMSProp adds epsilon under the root, as the DQN paper does.")
        boolean epsilonInsideRoot) {

    /** The update rules. */
    public enum Method {
        SGD,
        RMSPROP,
        /** RMSProp that divides by the gradient's deviation from its running mean (Graves, 2013). */
        CENTERED_RMSPROP,
        ADAM
    }

    public OptimizerSettings {
        if (momentum >= 1 || decay >= 1) {
            throw new IllegalArgumentException("momentum and decay must be below 1");
        }
        if ((float) epsilon <= 0) {
            throw new IllegalArgumentException("epsilon must be above 0");
        }
    }

    /** Adam with its usual constants and no clipping. */
    public static OptimizerSettings adam(double learningRate) {
        return new OptimizerSettings(Method.ADAM, Schedule.constant(learningRate), 0, 0.9, 0.999, 1e-8, false);
    }

    /** Gradient descent with no clipping. */
    public static OptimizerSettings sgd(double learningRate, double momentum) {
        return new OptimizerSettings(Method.SGD, Schedule.constant(learningRate), 0, momentum, 0.999, 1e-8, false);
    }

    /** The full key of the learning rate, where an algorithm nests these settings as {@code optimizer}. */
    public static final String RATE_KEY = "algorithm.optimizer.learning_rate";

    /** These settings with another learning rate. */
    public OptimizerSettings withLearningRate(Schedule rate) {
        return new OptimizerSettings(method, rate, maxGradientNorm, momentum, decay, epsilon, epsilonInsideRoot);
    }
}
