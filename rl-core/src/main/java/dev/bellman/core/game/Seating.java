package dev.bellman.core.game;

import dev.bellman.api.env.Environment;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.config.Spaces;
import java.util.Optional;
import java.util.function.Supplier;

/** Who plays the other agents in the games of one evaluation. The evaluated player takes each seat in turn. */
public final class Seating implements AutoCloseable {
    private final Optional<Contestant> teammates;
    private final Optional<Contestant> rival;

    /** Closing it closes both contestants. */
    public Seating(Spaces spaces, Optional<Contestant> rival, Supplier<Contestant> teammates) {
        this.rival = rival;
        this.teammates =
                spaces.game().filter(game -> game.teams() < game.agents()).map(_ -> teammates.get());
    }

    /** Seats the players of an episode, before its reset. */
    @SuppressWarnings("unchecked") // The game is given only values of its own spaces.
    public void seat(Environment<?, ?> copy, int episode) {
        GameEnvironment<Object, Object> view = (GameEnvironment<Object, Object>) copy;
        Game<Object, Object> game = view.game();
        int own = episode % view.traits().agents();
        view.seat(
                own,
                agent -> (game.team(agent) == game.team(own) ? teammates : rival)
                        .orElseThrow()
                        .join(game));
    }

    @Override
    public void close() {
        teammates.ifPresent(Contestant::close);
        rival.ifPresent(Contestant::close);
    }
}
