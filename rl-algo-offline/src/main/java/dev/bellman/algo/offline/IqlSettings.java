package dev.bellman.algo.offline;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code iql}. */
public record IqlSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount on each later reward.")
        double gamma,

        @Setting(
                value = "0.8",
                min = 0.5,
                max = 0.999,
                doc =
                        "How far a state's value leans from the mean of its logged actions' values (0.5) to the best (1).")
        double expectile,

        @Setting(
                value = "3",
                min = 0,
                doc =
                        "How strongly the policy prefers the better logged actions, for each deviation of the advantages (beta); 0 clones.")
        double inverseTemperature,

        @Setting(value = "100", min = 1, doc = "The largest weight of a logged action.")
        double maxWeight,

        @Setting(
                value = "0.03",
                min = 1e-6,
                max = 1,
                doc = "How far the target critics move to the online ones after each update (tau).")
        double targetMix,

        @Setting(value = "256", min = 1, max = 65_536, doc = "The logged decisions in one update.")
        int batchSize,

        @Setting(value = "true", doc = PolicyNetwork.SQUASH) boolean squash,

        @Setting(doc = "The network of the policy, of the value and of each critic.")
        NetworkSettings network,

        @Setting(value = "{learning_rate: 0.001 to 0.0001 over 30000 steps}", doc = "The optimizer.")
        OptimizerSettings optimizer) {
    public IqlSettings {
        network.refuseRecurrent("iql", "ppo");
    }
}
