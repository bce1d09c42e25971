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
    public String id() {
        return "connect-four";
    }

    @Override
    public String description() {
        return "Four in a row on an upright board, for two agents";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Environment<?, ?> create(NoSettings settings) {
        return GameEnvironment.of(new ConnectFour());
    }

    @Override
    public List<Preset> presets() {
        // One convolution as wide as a line sees every line. It learns several times as fast as dense layers alone.
        return List.of(Preset.common("eval: {against: depth-4, every_steps: 500_000}"), Preset.of("ppo", """
                copies: 128
                budget_steps: 20_000_000
                algorithm:
                  shared_trunk: true
                  network: {filters: [96], kernels: [4], strides: [1], hidden: [128, 128]}
                  gae_lambda: 0.7
                  entropy_weight: 0.15
                  epochs: 2
                  batch_size: 512
                  max_growth: 1
                  target_kl: 0
                  optimizer.learning_rate: 0.001 to 0 over 20000000 steps
                """));
    }
}
