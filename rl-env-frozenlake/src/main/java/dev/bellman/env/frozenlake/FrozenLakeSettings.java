package dev.bellman.env.frozenlake;

import dev.bellman.api.plugin.Setting;

/** The keys under {@code env} for {@link FrozenLake}. */
public record FrozenLakeSettings(
        @Setting(
                value = "4x4",
                mayNameFile = true,
                doc = "4x4, 8x8, a text file of rows of S, F, H and G, or such rows with commas between them.")
        String map,

        @Setting(value = "true", doc = "Whether two steps in three go sideways from where they aim.")
        boolean slippery) {}
