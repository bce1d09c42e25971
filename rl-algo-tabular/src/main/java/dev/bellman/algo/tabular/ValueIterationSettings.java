package dev.bellman.algo.tabular;

import dev.bellman.api.plugin.Setting;

/** The keys under {@code algorithm} for value iteration. */
public record ValueIterationSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount.")
        double gamma,

        @Setting(
                value = "1e-9",
                min = 1e-14,
                max = 1,
                doc = "Stop when a sweep changes no value by more than this share of it.")
        double tolerance) {}
