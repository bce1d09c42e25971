package dev.bellman.api.env;

import dev.bellman.api.plugin.Preset;
import dev.bellman.api.plugin.Provider;
import java.util.List;

/**
 * Makes environments. Its settings are the keys under {@code env}.
 *
 * @param <S> the settings record
 */
public interface EnvironmentProvider<S extends Record> extends Provider<S> {
    /** A new copy that shares no mutable state. Throws {@link dev.bellman.api.InvalidInputException} for a bad file. */
    Environment<?, ?> create(S settings);

    /** Recommended settings. */
    default List<Preset> presets() {
        return List.of();
    }

    /**
     * Settings that give the same environment wherever and whenever they are read: a map's rows in place of its file's
     * name, say. These are what a run stores, and what {@link #create} is given.
     */
    default S resolve(S settings) {
        return settings;
    }
}
