package example.mountaincar;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Map;

/** Tells Bellman about the environment. */
public final class MountainCarProvider implements EnvironmentProvider<NoSettings> {
    @Override
    public String id() {
        return "mountaincar";
    }

    @Override
    public String description() {
        return "Rock a weak car out of a valley";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("MountainCar-v0", Map.of());
    }

    @Override
    public List<Preset> presets() {
        return List.of(Preset.of("dqn", """
                budget_steps: 500_000
                memory.capacity_steps: 20_000
                eval: {every_steps: 5000, final_episodes: 500}
                algorithm:
                  epsilon: 1 to 0.1 over 20000 steps
                  batch_size: 128
                  return_steps: 4
                  target_every_steps: 100
                  dueling: true
                  loss: squared
                  optimizer.learning_rate: 0.002
                """));
    }

    @Override
    public MountainCar create(NoSettings settings) {
        return new MountainCar();
    }
}
