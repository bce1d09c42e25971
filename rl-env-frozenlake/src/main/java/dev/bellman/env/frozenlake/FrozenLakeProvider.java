package dev.bellman.env.frozenlake;

import dev.bellman.api.env.EnvironmentProvider;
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
    public FrozenLakeSettings resolve(FrozenLakeSettings settings) {
        return new FrozenLakeSettings(Maps.read(settings.map()).toString(), settings.slippery());
    }

    @Override
    public FrozenLake create(FrozenLakeSettings settings) {
        return new FrozenLake(settings);
    }
}
