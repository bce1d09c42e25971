package dev.bellman.env.pendulum;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.NoSettings;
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
    public Pendulum create(NoSettings settings) {
        return new Pendulum();
    }
}
