package dev.bellman.algo.offline;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code bc}. */
public record BcSettings(
        @Setting(value = "256", min = 1, max = 65_536, doc = "The logged decisions in one update.")
        int batchSize,

        @Setting(
                value = "4",
                min = 1,
                doc =
                        "The checks on held-out episodes that may bring no gain before the learning rate falls. At the third fall, learning ends.")
        int patience,

        @Setting(
                value = "0.99",
                min = 0,
                max = 1,
                doc = "The discount under which the policy's values are estimated. Learning does not use it.")
        double gamma,

        @Setting(value = "false", doc = PolicyNetwork.SQUASH)
        boolean squash,

        @Setting(doc = "The network.") NetworkSettings network,

        @Setting(value = "{learning_rate: 0.001, max_gradient_norm: 10}", doc = "The optimizer.")
        OptimizerSettings optimizer) {
    public BcSettings {
        network.refuseRecurrent("bc", "ppo");
    }
}
