package dev.bellman.api.plugin;

import java.util.Map;
import java.util.Optional;

/**
 * A cheap factory that {@link java.util.ServiceLoader} finds under one of this interface's subtypes. Making one, and
 * calling the methods declared here other than {@link #diagnose}, loads no native library.
 *
 * @param <S> a public record whose components carry {@link Setting}; {@link NoSettings} if there are none
 */
public interface Provider<S extends Record> {
    /** The version of this API. It rises when a plugin built for the one before can no longer work. */
    int API_VERSION = 1;

    /** The name that users type: lower-case words joined by hyphens. */
    String id();

    /** One line for {@code rl list}. */
    String description();

    Class<S> settings();

    /** Other names, each with the settings that it implies, by key. Letter case does not matter. */
    default Map<String, Map<String, Object>> aliases() {
        return Map.of();
    }

    /** The key of a text setting that takes whatever follows the colon in a name of the form {@code ID:TEXT}. */
    default Optional<String> variantKey() {
        return Optional.empty();
    }

    /** What {@code rl doctor} should say of this machine, by label. May be slow; does not throw. */
    default Map<String, String> diagnose() {
        return Map.of();
    }
}
