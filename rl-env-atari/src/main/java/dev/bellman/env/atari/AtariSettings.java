package dev.bellman.env.atari;

import dev.bellman.api.plugin.Setting;
import java.util.Optional;

/** The keys under {@code env} for Atari games. The defaults are the protocol of Mnih et al. (2015). */
public record AtariSettings(
        @Setting(doc = "The game, such as breakout or space_invaders; the name atari:GAME sets it.")
        String game,

        @Setting(
                doc =
                        "The edition of the game, as its ROM's MD5; by default the one at hand, ALE's own first. A run stores it.")
        Optional<String> romMd5,

        @Setting(value = "4", min = 1, max = 1000, doc = "The frames for which each action is held.")
        int frameSkip,

        @Setting(
                value = "true",
                doc = "Show the brighter of the last two frames at each pixel, since games draw some objects in turns.")
        boolean poolFrames,

        @Setting(
                value = "30",
                min = 0,
                max = 10_000,
                doc = "A game starts with between 1 and this many frames without input; 0 for none.")
        int maxNoopFrames,

        @Setting(
                value = "0",
                min = 0,
                max = 1,
                doc = "The chance, at each frame, that the last action is held in place of the new one.")
        double stickyProbability,

        @Setting(
                value = "true",
                doc = "Whether learning treats a lost life as an ending. Scores always cover the whole game.")
        boolean lifeLossTerminal,

        @Setting(
                value = "108000",
                min = 1,
                doc = "The frames after which a game is cut short; 108,000 last 30 minutes.")
        int maxEpisodeFrames,

        @Setting(value = "false", doc = "Offer all 18 joystick actions, not only those that matter in the game.")
        boolean fullActionSet) {
    AtariSettings withRom(String md5) {
        return new AtariSettings(
                game,
                Optional.of(md5),
                frameSkip,
                poolFrames,
                maxNoopFrames,
                stickyProbability,
                lifeLossTerminal,
                maxEpisodeFrames,
                fullActionSet);
    }
}
