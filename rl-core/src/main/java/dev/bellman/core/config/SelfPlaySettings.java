package dev.bellman.core.config;

import dev.bellman.api.plugin.Setting;
import java.util.Optional;

/** Whom the policy plays while it trains on a game of several teams. */
public record SelfPlaySettings(
        @Setting(value = "8", min = 0, max = 1024, doc = "How many earlier policies are kept as opponents.")
        int poolSize,

        @Setting(
                value = "0.2",
                min = 0,
                max = 1,
                doc = "The share of games against one of those. In the rest, the policy plays every agent.")
        double poolShare,

        @Setting(
                min = 1,
                doc =
                        "The agent steps between additions to the pool; null means whenever the run has grown by a quarter, and by 10,000 at least.")
        Optional<Long> everySteps) {}
