package dev.bellman.api.backend;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.plugin.Provider;

/**
 * Makes backends. Its settings are the keys under {@code backend}.
 *
 * @param <S> the settings record
 */
public interface BackendProvider<S extends Record> extends Provider<S> {
    /** A backend with an empty store, which keeps at most {@code threads} threads busy, the caller's included. */
    NetworkBackend create(S settings, int threads);

    /** Likewise within a run. A backend that computes on Java threads overrides this to use the run's, which it leaves open. */
    default NetworkBackend create(S settings, ThreadPool pool) {
        return create(settings, pool.threads());
    }

    /** When the user names no backend, the one with the highest preference is used. */
    default int preference() {
        return 0;
    }
}
