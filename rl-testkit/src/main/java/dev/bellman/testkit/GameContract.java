package dev.bellman.testkit;

import dev.bellman.api.env.Environment;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;

/** What every {@link Game} must do: the checks of {@code rl check}. Extend it and implement {@link #createGame}. */
public abstract class GameContract extends EnvironmentContract {
    /** A new copy. */
    protected abstract Game<?, ?> createGame();

    @Override
    protected final Environment<?, ?> create() {
        return GameEnvironment.of(createGame());
    }
}
