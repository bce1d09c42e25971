package dev.bellman.env.atari;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Optional;

/** Offers {@code paddle}. */
public final class PaddleProvider implements EnvironmentProvider<PaddleSettings> {
    @Override
    public String id() {
        return "paddle";
    }

    @Override
    public String description() {
        return "Catch falling balls, from pixels; like an Atari game, but needs no ROM";
    }

    @Override
    public Class<PaddleSettings> settings() {
        return PaddleSettings.class;
    }

    @Override
    public List<Preset> presets() {
        return Presets.PADDLE;
    }

    @Override
    public Environment<byte[], Integer> create(PaddleSettings settings) {
        // No pooling, whose streak would show the ball's direction, and no no-op starts: the game has its own chance.
        return new VideoGame(
                new Paddle(),
                new AtariSettings(
                        id(),
                        Optional.empty(),
                        4,
                        false,
                        0,
                        settings.stickyProbability(),
                        settings.lifeLossTerminal(),
                        Paddle.MAX_FRAMES,
                        false));
    }
}
