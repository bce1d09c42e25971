package dev.bellman.core.config;

import dev.bellman.api.plugin.Setting;
import java.util.Optional;

/** How a policy is evaluated, and how a trained one acts. */
public record EvalSettings(
        @Setting(
                value = "10_000",
                min = 0,
                doc = "The agent steps between the evaluations that pick the best policy; 0 delivers the last.")
        long everySteps,

        @Setting(
                value = "20",
                min = 1,
                max = EvalSettings.MOST_EPISODES,
                doc = "The episodes in each of those evaluations.")
        int episodes,

        @Setting(
                value = "100",
                min = 1,
                max = EvalSettings.MOST_EPISODES,
                doc = "The fresh episodes that confirm the pass mark, that measure the result, and that rl eval plays.")
        int finalEpisodes,

        @Setting(value = "0", min = 0, max = 1, doc = "The chance of a random legal action.")
        double epsilon,

        @Setting(
                value = "false",
                doc = "Whether a stochastic policy samples its action, rather than taking the most likely.")
        boolean sample,

        @Setting(
                min = 1,
                doc =
                        "The steps after which an evaluation episode is cut; null means the run's step limit, or 100,000 if it has none.")
        Optional<Integer> stepLimit,

        @Setting(
                value = "10",
                min = 1,
                max = 4096,
                doc = "The environment copies that play at once. Results do not depend on it.")
        int copies) {
    public static final int MOST_EPISODES = 100_000_000;
}
