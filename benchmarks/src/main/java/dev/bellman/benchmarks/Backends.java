package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.plugin.Provider;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.nn.Initializers;
import java.util.ServiceLoader;

/** Finds a backend as the rl command would, and makes its inputs. */
final class Backends {
    private Backends() {}

    /** The backend with this id, on the CPU and with a thread for each core; or for {@code cuda}, onnx on the GPU. */
    static NetworkBackend create(String id) {
        BackendProvider<?> provider = provider(BackendProvider.class, id.equals("cuda") ? "onnx" : id);
        return create(
                provider,
                switch (id) {
                    case "onnx" -> "device: cpu";
                    case "cuda" -> "device: cuda";
                    default -> "{}";
                });
    }

    static <P extends Provider<?>> P provider(Class<P> kind, String id) {
        for (P provider : ServiceLoader.load(kind)) {
            if (provider.id().equals(id)) {
                return provider;
            }
        }
        throw new IllegalArgumentException("There is no " + kind.getSimpleName() + " " + id);
    }

    static Tensor floats(Shape shape, Rng random) {
        return Initializers.uniform(1).initialize(shape, random);
    }

    private static <S extends Record> NetworkBackend create(BackendProvider<S> provider, String settings) {
        return provider.create(
                Settings.of(provider.settings(), settings), Runtime.getRuntime().availableProcessors());
    }
}
