package dev.bellman.algo.reinforce;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code reinforce}. */
public record ReinforceSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = GAMMA)
        double gamma,

        @Setting(value = "8", min = 1, doc = "The finished episodes that one update learns from.")
        int episodesPerUpdate,

        @Setting(
                value = "10000",
                min = 1,
                doc = "A longer episode is learned from in parts, as if truncated after this many steps.")
        int maxEpisodeSteps,

        @Setting(value = "true", doc = "Whether a learned value is subtracted from each return.")
        boolean baseline,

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

        @Setting(value = "{max_gradient_norm: 0.5}", doc = "The optimizer.")
        OptimizerSettings optimizer)
        implements PolicySettings {}
