package dev.bellman.env.games;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.plugin.NoSettings;

/** Offers {@code kuhn-poker}. */
public final class KuhnPokerProvider implements EnvironmentProvider<NoSettings> {
    @Override
    public String id() {
        return "kuhn-poker";
    }

    @Override
    public String description() {
        return "Poker with three cards, for two agents";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Environment<?, ?> create(NoSettings settings) {
        return GameEnvironment.of(new KuhnPoker());
    }
}
