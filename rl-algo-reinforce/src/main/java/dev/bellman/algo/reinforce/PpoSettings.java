package dev.bellman.algo.reinforce;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code ppo}. */
public record PpoSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = GAMMA)
        double gamma,

        @Setting(value = "0.9", min = 0, max = 1, doc = GAE_LAMBDA)
        double gaeLambda,

        @Setting(value = "128", min = 1, max = 1_000_000, doc = ROLLOUT_STEPS)
        int rolloutSteps,

        @Setting(value = "6", min = 1, doc = "The passes over each rollout.")
        int epochs,

        @Setting(value = "128", min = 1, doc = "The steps in one update; a pass ends with a smaller one if need be.")
        int batchSize,

        @Setting(
                value = "8",
                ifNotStored = "1",
                min = 1,
                max = 1024,
                doc =
                        "How many times as long rollouts may grow in a long run, with larger batches and fewer passes; 1 keeps them as they are.")
        int maxGrowth,

        @Setting(
                value = "0.2",
                min = 0,
                doc = "How far from 1 the ratio of an action's new and old probability is rewarded.")
        Schedule clipRange,

        @Setting(
                value = "0.02 to 0.005 over 1000000 steps",
                ifNotStored = "0",
                min = 0,
                doc =
                        "The KL divergence by which a round should move the policy. The learning rate follows it, and a round that goes far past it ends early; 0 turns this off.")
        Schedule targetKl,

        @Setting(
                value = "true",
                ifNotStored = "false",
                doc =
                        "With scale_rewards: whether the value network learns in units of the recent deviation of returns.")
        boolean standardizeValues,

        @Setting(value = "0", min = 0, doc = ENTROPY_WEIGHT) double entropyWeight,
        @Setting(value = "0.5", min = 0, doc = VALUE_WEIGHT) double valueWeight,

        @Setting(value = "0.01", min = 0, doc = BOUNDS_WEIGHT)
        double boundsWeight,

        @Setting(value = "1", min = 0, max = 1, doc = OFFSET_RATE)
        double offsetRate,

        @Setting(value = "true", doc = NORMALIZE_ADVANTAGES) boolean normalizeAdvantages,
        @Setting(value = "true", doc = SCALE_REWARDS) boolean scaleRewards,
        @Setting(value = "false", doc = SHARED_TRUNK) boolean sharedTrunk,

        @Setting(value = "0.5", min = 1e-6, doc = INITIAL_DEVIATION)
        double initialDeviation,

        @Setting(value = "0", min = 0, doc = CRITIC_WARMUP_STEPS)
        long criticWarmupSteps,

        @Setting(doc = "The networks.") NetworkSettings network,

        @Setting(value = "{learning_rate: 0.0005, max_gradient_norm: 0.5, epsilon: 1.0e-5}", doc = "The optimizer.")
        OptimizerSettings optimizer)
        implements PolicySettings {}
