package dev.bellman.algo.sac;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code sac}. Steps are counted over all environment copies. */
public record SacSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount on each later reward.")
        double gamma,

        @Setting(
                value = "1",
                min = 1,
                max = 1000,
                doc = "The rewards that a replayed target sums before it takes a value.")
        int returnSteps,

        @Setting(value = "128", min = 1, max = 65_536, doc = "The transitions replayed in one update.")
        int batchSize,

        @Setting(value = "500", min = 0, doc = "The random steps that fill the replay memory before learning starts.")
        long warmupSteps,

        @Setting(
                value = "0",
                min = 0,
                doc =
                        "The first steps, in which the critics learn and the policy stays as it is. Above 0, it also plays those of warmup_steps.")
        long criticWarmupSteps,

        @Setting(value = "1", min = 1, doc = "The steps between rounds of updates.")
        int trainEverySteps,

        @Setting(value = "1", min = 1, doc = "The updates of the critics in one round.")
        int updatesPerRound,

        @Setting(
                value = "1",
                min = 1,
                doc = "The updates of the critics for each one of the policy and the temperature.")
        int policyEveryUpdates,

        @Setting(
                value = "0.03",
                min = 0,
                max = 1,
                doc = "How far the target critics move to the online ones after each update (tau).")
        double targetMix,

        @Setting(value = "0.1", min = 0, doc = "The first weight of the policy's entropy against the rewards (alpha).")
        double temperature,

        @Setting(
                value = "0.001",
                min = 0,
                max = 1,
                doc = "Adam's step size for the temperature's logarithm; 0 holds the temperature fixed.")
        double temperatureRate,

        @Setting(
                value = "-1",
                max = 0.69,
                doc = "The entropy that the temperature aims at, for each action on a range from -1 to 1.")
        double targetEntropy,

        @Setting(value = "min", doc = "What the policy climbs: the smaller of the two critics' values, or their mean.")
        PolicyValue policyValue,

        @Setting(
                value = "false",
                doc = "Whether the critics' dense layers are normalised, whatever network.layer_norm says.")
        boolean criticLayerNorm,

        @Setting(value = "0", min = 0, max = 0.9, doc = "The share of each critic layer's units that an update drops.")
        double criticDropout,

        @Setting(
                value = "0.01",
                min = 0,
                max = 1,
                doc = "The share of each update's mean TD error that is added to all values; 0 leaves this offset out.")
        double offsetRate,

        @Setting(
                value = "true",
                doc =
                        "Whether to learn in units of the root mean square of the recent rewards other than 0, and to guard against offsets and outliers.")
        boolean scaleRewards,

        @Setting(value = "{initialization: uniform}", doc = "The network of the policy, and of each critic.")
        NetworkSettings network,

        @Setting(
                value = "{learning_rate: 0.001 to 0.0001 over 30000 steps}",
                doc = "The optimizer of the policy, and that of the critics.")
        OptimizerSettings optimizer) {

    /** The ways to make one value of the two critics'. */
    public enum PolicyValue {
        MIN,
        MEAN
    }

    /** For a run that starts from a policy. */
    static final String FINE_TUNING = """
            algorithm.critic_warmup_steps: 5000
            algorithm.optimizer.learning_rate: 0.001 to 0.0001 over 10000 steps
            """;

    public SacSettings {
        network.refuseRecurrent("sac", "ppo");
        if (targetMix <= 0) {
            throw new IllegalArgumentException("target_mix must be above 0, or the target critics would never move");
        }
        if (temperature <= 0) {
            throw new IllegalArgumentException("temperature must be above 0, as it is its logarithm that is learned");
        }
    }
}
