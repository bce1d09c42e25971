package dev.bellman.core.plugin;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.graph.NetworkProvider;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.plugin.Provider;
import dev.bellman.api.preprocess.PreprocessorProvider;
import java.util.List;

/**
 * One of the kinds of plugin. Its providers are typed on {@link Record}, because their settings are bound at run time.
 *
 * @param <P> the provider interface
 */
public final class Kind<P extends Provider<Record>> {
    public static final Kind<AlgorithmProvider<Record>> ALGORITHM =
            new Kind<>("algorithm", "algorithms", "algorithm", AlgorithmProvider.class);
    public static final Kind<EnvironmentProvider<Record>> ENVIRONMENT =
            new Kind<>("environment", "environments", "env", EnvironmentProvider.class);
    public static final Kind<PreprocessorProvider<Record>> PREPROCESSOR =
            new Kind<>("preprocessor", "preprocessors", "preprocessors", PreprocessorProvider.class);
    public static final Kind<MemoryProvider<Record>> MEMORY =
            new Kind<>("memory", "memories", "memory", MemoryProvider.class);
    public static final Kind<NetworkProvider<Record>> NETWORK =
            new Kind<>("network", "networks", "network", NetworkProvider.class);
    public static final Kind<BackendProvider<Record>> BACKEND =
            new Kind<>("backend", "backends", "backend", BackendProvider.class);
    public static final List<Kind<?>> ALL = List.of(ALGORITHM, ENVIRONMENT, PREPROCESSOR, MEMORY, NETWORK, BACKEND);

    private final String noun;
    private final String plural;
    private final String key;
    private final Class<?> service;

    private Kind(String noun, String plural, String key, Class<?> service) {
        this.noun = noun;
        this.plural = plural;
        this.key = key;
        this.service = service;
    }

    public String plural() {
        return plural;
    }

    /** The key under which settings choose and configure a plugin of this kind. */
    public String key() {
        return key;
    }

    Class<?> service() {
        return service;
    }

    @SuppressWarnings("unchecked") // The service is P's class.
    Plugin<P> plugin(Object provider, String source) {
        return new Plugin<>(this, (P) service.cast(provider), source);
    }

    @Override
    public String toString() {
        return noun;
    }
}
