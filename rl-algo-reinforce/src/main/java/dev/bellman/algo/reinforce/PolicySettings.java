package dev.bellman.algo.reinforce;

import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The settings that the three methods share. Each has its own defaults for them. */
sealed interface PolicySettings permits ReinforceSettings, A2cSettings, PpoSettings {
    String GAMMA = "The discount on each later reward.";
    String GAE_LAMBDA = "How far advantages rest on later rewards (1) rather than on the next value (0).";
    String ROLLOUT_STEPS = "The steps that each copy takes between rounds of learning.";
    String ENTROPY_WEIGHT = "The weight of the bonus for a policy's entropy.";
    String VALUE_WEIGHT = "The weight of the value network's squared error.";
    String BOUNDS_WEIGHT = "The weight of the squared distance by which a continuous action's mean leaves its range.";
    String OFFSET_RATE =
            "The share of each round's mean advantage that is added to all values; 0 leaves this offset out.";
    String NORMALIZE_ADVANTAGES =
            "Whether each update's advantages are centred, and divided by the deviation of recent ones.";
    String SCALE_REWARDS =
            "Whether to learn in units of the root mean square of the recent discounted returns, and to guard against offsets and outliers.";
    String SHARED_TRUNK = "Whether the policy and the value share their hidden layers.";
    String INITIAL_DEVIATION =
            "The first deviation of a continuous action, in halves of its range, or in its units if unbounded. With from, the least first one.";
    String CRITIC_WARMUP_STEPS = "The first steps, in which the value network learns and the policy stays as it is.";

    double gamma();

    double entropyWeight();

    double valueWeight();

    double boundsWeight();

    double offsetRate();

    boolean normalizeAdvantages();

    boolean scaleRewards();

    boolean sharedTrunk();

    double initialDeviation();

    long criticWarmupSteps();

    NetworkSettings network();

    OptimizerSettings optimizer();

    default boolean standardizeValues() {
        return false;
    }

    /** Whether values are learned. */
    default boolean baseline() {
        return true;
    }
}
