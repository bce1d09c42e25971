package example.td3;

import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm}. */
public record Td3Settings(
        @Setting(value = "0.98", min = 0, max = 1, doc = "The discount.")
        double gamma,

        @Setting(value = "64", min = 1, doc = "The transitions in one update.")
        int batchSize,

        @Setting(value = "1000", min = 0, doc = "The random steps before learning starts.")
        long warmupSteps,

        @Setting(value = "0.3", min = 0, doc = "The deviation of exploration, in halves of a range.")
        double noise,

        @Setting(value = "0.01", min = 0, max = 1, doc = "How far the target networks follow.")
        double targetMix,

        @Setting(doc = "The networks.") NetworkSettings network,
        @Setting(doc = "The optimizers.") OptimizerSettings optimizer) {}
