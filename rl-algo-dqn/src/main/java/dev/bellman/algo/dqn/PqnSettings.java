package dev.bellman.algo.dqn;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code pqn}. */
public record PqnSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount on each later reward.")
        double gamma,

        @Setting(
                value = "0.8",
                min = 0,
                max = 1,
                doc = "How far targets rest on later rewards (1) rather than on the best next value (0).")
        double lambda,

        @Setting(
                value = "1 to 0.05 over 10000 steps",
                min = 0,
                max = 1,
                doc = "The share of steps that take a random action.")
        Schedule epsilon,

        @Setting(
                value = "100",
                min = 1,
                max = 100_000,
                doc = "The longest that one random action is held; 1 is plain epsilon-greedy.")
        int explorationHoldSteps,

        @Setting(
                value = "32",
                min = 1,
                max = 1_000_000,
                doc = "The steps that each copy takes between rounds of learning.")
        int rolloutSteps,

        @Setting(value = "4", min = 1, doc = "The passes over each rollout.")
        int epochs,

        @Setting(value = "64", min = 1, doc = "The steps in one update; a pass ends with a smaller one if need be.")
        int batchSize,

        @Setting(value = "true", doc = "Whether values are a state's value plus each action's advantage.")
        boolean dueling,

        @Setting(
                value = "0.2",
                min = 0,
                max = 1,
                doc = "The share of each update's mean error that is added to all values; 0 leaves this offset out.")
        double offsetRate,

        @Setting(
                value = "true",
                doc =
                        "Whether to learn in units of the root mean square of the recent rewards other than 0, and to guard against offsets and outliers.")
        boolean scaleRewards,

        @Setting(value = "{initialization: uniform, layer_norm: true}", doc = "The network.")
        NetworkSettings network,

        @Setting(value = "{max_gradient_norm: 10}", doc = "The optimizer.")
        OptimizerSettings optimizer) {}
