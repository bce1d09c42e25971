package dev.bellman.backend.cpu;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.plugin.NoSettings;
import java.util.Map;

/** Provides the pure-Java backend, which is the default. */
public final class CpuBackendProvider implements BackendProvider<NoSettings> {
    @Override
    public String id() {
        return "cpu";
    }

    @Override
    public String description() {
        return "Pure Java on the Vector API; the same bytes for any thread count";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public int preference() {
        return 100;
    }

    @Override
    public NetworkBackend create(NoSettings settings, int threads) {
        return new CpuBackend(Kernels.best(), threads);
    }

    @Override
    public NetworkBackend create(NoSettings settings, ThreadPool pool) {
        return new CpuBackend(Kernels.best(), pool, false);
    }

    @Override
    public Map<String, String> diagnose() {
        Kernels kernels = Kernels.best();
        return Map.of("Vectors", kernels.notices().isEmpty() ? kernels.name() : String.join("; ", kernels.notices()));
    }
}
