package dev.bellman.env.atari;

import dev.bellman.api.plugin.Setting;

/** The keys under {@code env} for Paddle. */
public record PaddleSettings(
        @Setting(
                value = "0",
                min = 0,
                max = 1,
                doc = "The chance, at each frame, that the last action is held in place of the new one.")
        double stickyProbability,

        @Setting(value = "true", doc = "Whether learning treats a missed ball as an ending.")
        boolean lifeLossTerminal) {}
