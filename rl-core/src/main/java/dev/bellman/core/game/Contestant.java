package dev.bellman.core.game;

import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.core.event.BaselineScore;
import java.util.Objects;

/** Someone who can play any agent in any copy of a game: a stored policy, one of the game's own opponents, or chance. */
@FunctionalInterface
public interface Contestant extends AutoCloseable {
    /** What plays one agent through one game. Any thread may ask. */
    Opponent<Object> join(Game<Object, Object> game);

    @Override
    default void close() {}

    /** Random play, or the game's own opponent of this name. */
    static Contestant named(String name) {
        return game -> {
            Opponent<Object> own = game.opponents().get(name);
            return own == null && name.equals(BaselineScore.RANDOM)
                    ? Opponent.random(game)
                    : Objects.requireNonNull(own, "the opponent is gone");
        };
    }
}
