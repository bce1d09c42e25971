package dev.bellman.env.games;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.plugin.NoSettings;

/** Offers {@code tictactoe}. */
public final class TicTacToeProvider implements EnvironmentProvider<NoSettings> {
    @Override
    public String id() {
        return "tictactoe";
    }

    @Override
    public String description() {
        return "Three in a row, for two agents";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Environment<?, ?> create(NoSettings settings) {
        return GameEnvironment.of(new TicTacToe());
    }
}
