package dev.bellman.algo.reinforce;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code a2c}. */
public record A2cSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = GAMMA)
        double gamma,

        @Setting(value = "0.9", min = 0, max = 1, doc = GAE_LAMBDA)
        double gaeLambda,

        @Setting(value = "16", min = 1, max = 1_000_000, doc = ROLLOUT_STEPS)
        int rolloutSteps,

        @Setting(value = "0", min = 0, doc = ENTROPY_WEIGHT) double entropyWeight,
        @Setting(value = "0.5", min = 0, doc = VALUE_WEIGHT) double valueWeight,

        @Setting(value = "0.01", min = 0, doc = BOUNDS_WEIGHT)
        double boundsWeight,

        @Setting(value = "1", min = 0, max = 1, doc = OFFSET_RATE)
        double offsetRate,

        @Setting(value = "false", doc = NORMALIZE_ADVANTAGES)
        boolean normalizeAdvantages,

        @Setting(value = "true", doc = SCALE_REWARDS) boolean scaleRewards,
        @Setting(value = "false", doc = SHARED_TRUNK) boolean sharedTrunk,

        @Setting(value = "0.5", min = 1e-6, doc = INITIAL_DEVIATION)
        double initialDeviation,

        @Setting(value = "0", min = 0, doc = CRITIC_WARMUP_STEPS)
        long criticWarmupSteps,

        @Setting(doc = "The networks.") NetworkSettings network,

        @Setting(value = "{learning_rate: 0.001, max_gradient_norm: 0.5}", doc = "The optimizer.")
        OptimizerSettings optimizer)
        implements PolicySettings {}
