package dev.bellman.algo.tabular;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;

/** The keys under {@code algorithm} for Q-learning. */
public record QLearningSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount.")
        double gamma,

        @Setting(value = "1 to 0.1 over 500000 steps", min = 0, max = 1, doc = "The chance of a random action.")
        Schedule epsilon,

        @Setting(
                value = "1",
                min = 0,
                max = 1,
                doc = "The share of its error by which a value moves at its first update.")
        double learningRate,

        @Setting(
                value = "100",
                min = 0,
                doc =
                        "After this many updates of a value its learning rate is a half, then a third, and so on; 0 keeps it constant.")
        double learningRateDecayUpdates,

        @Setting(
                value = "0",
                doc = "The value of an action not yet tried. The highest possible return makes exploration systematic.")
        double initialValue) {}
