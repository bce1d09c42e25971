package dev.bellman.env.atari;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** One edition of a game, and the file that holds it. */
record Rom(Game game, String md5, Path file) {
    private static final Map<String, String> FLAWS = Map.of(
            "e1029676edb3d35b76ca943da7434da8",
            "Gym's edition of defender, on which ALE hangs while it selects the game mode");

    /** What this edition is, if it is one that cannot be played. */
    Optional<String> flaw() {
        return Optional.ofNullable(FLAWS.get(md5));
    }

    /** 0 for ALE's own edition, which is played where there is a choice. */
    int rank() {
        return game.editions().indexOf(md5);
    }
}
