package dev.bellman.env.games;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.plugin.Preset;
import java.util.List;

/** Offers {@code connect-four}. */
public final class ConnectFourProvider implements EnvironmentProvider<NoSettings> {
    @Override
    public String id() { return "connect-four"; }

    @Override
    public String description() { return "Four in a row on an upright board, for two agents"; }

    @Override
    public Class<NoSettings> settings() { return NoSettings.class; }

    @Override
    public Environment<?, ?> create(NoSettings settings) { return GameEnvironment.of(new ConnectFour()); }

    @Override
    public List<Preset> presets() {
        return List.of(Preset.common("eval.against: depth-4"));
    }
}
