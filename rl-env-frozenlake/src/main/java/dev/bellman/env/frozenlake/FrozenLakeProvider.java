package dev.bellman.env.frozenlake;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Map;

/** Offers {@code frozenlake}. */
public final class FrozenLakeProvider implements EnvironmentProvider<FrozenLakeSettings> {
    @Override
    public String id() {
        return "frozenlake";
    }

    @Override
    public String description() {
        return "Cross a grid of slippery ice without falling into a hole";
    }

    @Override
    public Class<FrozenLakeSettings> settings() {
        return FrozenLakeSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("FrozenLake-v1", Map.of("map", "4x4"), "FrozenLake8x8-v1", Map.of("map", "8x8"));
    }

    @Override
    public List<Preset> presets() {
        // No return exceeds 1, so Q-learning tries every way until it is known to be worse, even on a map where a
        // random walk would never reach the goal. It runs to its budget: a policy can pass and still be far from
        // optimal.
        return List.of(Preset.of("q-learning", """
                algorithm: {initial_value: 1, epsilon: 0.1}
                eval.every_steps: 0
                """));
    }

    @Override
    public FrozenLakeSettings resolve(FrozenLakeSettings settings) {
        return new FrozenLakeSettings(Maps.read(settings.map()).toString(), settings.slippery());
    }

    @Override
    public FrozenLake create(FrozenLakeSettings settings) {
        return new FrozenLake(settings);
    }
}
