package dev.bellman.env.pendulum;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Map;

/** Offers {@code pendulum}. */
public final class PendulumProvider implements EnvironmentProvider<NoSettings> {
    @Override
    public String id() {
        return "pendulum";
    }

    @Override
    public String description() {
        return "Swing a pendulum up and hold it there, with a continuous torque";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("Pendulum-v1", Map.of());
    }

    @Override
    public List<Preset> presets() {
        // A swing takes about 30 steps, so a short horizon loses nothing and makes returns far less noisy.
        return List.of(Preset.of("ppo", """
                        budget_steps: 100_000
                        eval.every_steps: 0
                        algorithm.gamma: 0.95
                        algorithm.optimizer.learning_rate: 0.001 to 0.00005 over 100000 steps
                        """), Preset.of("a2c", """
                        budget_steps: 500_000
                        eval.every_steps: 50_000
                        algorithm.gamma: 0.97
                        algorithm.optimizer.learning_rate: 0.001
                        """), Preset.of("reinforce", """
                        eval.every_steps: 50_000
                        algorithm.gamma: 0.95
                        algorithm.episodes_per_update: 4
                        algorithm.optimizer.learning_rate: 0.005 to 0.0005 over 1000000 steps
                        """));
    }

    @Override
    public Pendulum create(NoSettings settings) {
        return new Pendulum();
    }
}
