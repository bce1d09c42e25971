package dev.bellman.api.graph;

import dev.bellman.api.plugin.Provider;

/**
 * Makes a network that settings can name under {@code network}.
 *
 * @param <S> the settings record
 */
public interface NetworkProvider<S extends Record> extends Provider<S> {
    Network create(S settings);
}
