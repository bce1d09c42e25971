package dev.bellman.env.remote;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.store.Json;
import java.util.Optional;

/** Gymnasium's environments, and those that a user registers with it, in Python processes. */
public final class GymProvider implements EnvironmentProvider<GymSettings> {
    private static final int COPIES_PER_WORKER = 4;

    @Override
    public String id() {
        return "gym";
    }

    @Override
    public String description() {
        return "Any Gymnasium environment, as gym:ID, in Python processes";
    }

    @Override
    public Class<GymSettings> settings() {
        return GymSettings.class;
    }

    @Override
    public Optional<String> variantKey() {
        return Optional.of("name");
    }

    @Override
    public Environment<?, ?> create(GymSettings settings) {
        return open(settings, PythonLauncher.interpreter());
    }

    static Environment<?, ?> open(GymSettings settings, String interpreter) {
        int cores = Runtime.getRuntime().availableProcessors();
        return RemoteEnvironments.open(new WorkerSpec(
                () -> PythonLauncher.start(interpreter),
                Json.object().put("id", settings.name()).set("arguments", Json.tree(settings.arguments())),
                settings.hangSeconds(),
                rows -> settings.workers().orElse(Math.min(cores, Math.ceilDiv(rows, COPIES_PER_WORKER))),
                true));
    }
}
