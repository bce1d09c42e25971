package dev.bellman.env.games;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.plugin.Setting;

/** Offers {@code spread}. */
public final class SpreadProvider implements EnvironmentProvider<SpreadProvider.Settings> {
    /** The keys under {@code env}. */
    public record Settings(
            @Setting(value = "3", min = 2, max = 6, doc = "The number of agents, and of targets.")
            int agents,

            @Setting(value = "7", min = 4, max = 64, doc = "The cells along each side of the grid.")
            int side) {}

    @Override
    public String id() {
        return "spread";
    }

    @Override
    public String description() {
        return "Cover the targets on a grid, as a team";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public Environment<?, ?> create(Settings settings) {
        return GameEnvironment.of(new Spread(settings.agents(), settings.side()));
    }
}
