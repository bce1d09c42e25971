package dev.bellman.api.env;

import dev.bellman.api.plugin.Preset;
import dev.bellman.api.plugin.Provider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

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

    /**
     * The files that the environment reads though its settings do not hold them, such as a ROM, each under the
     * environment variable that can name its folder. A sweep sends them to the machines that run its trials.
     */
    default Map<String, Path> dataFiles(S settings) {
        return Map.of();
    }
}
