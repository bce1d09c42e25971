package dev.bellman.core.plugin;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the copies of an environment in other JVMs. {@code rl-env-remote} offers one, which {@link java.util.ServiceLoader} finds. */
public interface Isolator {
    /**
     * An environment to run there.
     *
     * @param settings its id and every key, as plain data
     * @param dataFiles as {@link EnvironmentProvider#dataFiles}
     */
    record Request(
            Plugin<?> plugin,
            Map<String, @Nullable Object> settings,
            Supplier<Map<String, Path>> dataFiles,
            int copiesPerWorker,
            double hangSeconds) {}

    /** One copy, which is {@link dev.bellman.api.env.Vectorized} to give more. */
    Environment<?, ?> create(Request request);
}
