package dev.bellman.core.plugin;

import dev.bellman.api.BellmanException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.core.settings.Schema;
import dev.bellman.store.Failures;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A provider that loaded, and where it came from.
 *
 * @param source its jar, for people
 * @param <P> the provider interface
 */
public record Plugin<P extends Provider<Record>>(Kind<P> kind, P provider, String source) {
    public String id() {
        return provider.id();
    }

    public Schema<Record> schema() {
        return Schema.of(provider.settings());
    }

    /** The jar or folder of an outside plugin. */
    public Optional<Path> entry() {
        return provider.getClass().getClassLoader() instanceof PluginLoader
                ? Optional.of(Path.of(source))
                : Optional.empty();
    }

    /** The fingerprint of an outside plugin's jars when it was loaded, and otherwise empty. */
    public String code() {
        return provider.getClass().getClassLoader() instanceof PluginLoader loader ? loader.code() : "";
    }

    /** The settings that {@code name} implies, if it is this plugin's id or one of its aliases. */
    Optional<Map<String, Object>> implied(String name) {
        if (name.equalsIgnoreCase(id())) {
            return Optional.of(Map.of());
        }
        String prefix = id() + ":";
        return provider.aliases().entrySet().stream()
                .filter(alias -> alias.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> provider.variantKey()
                        .filter(_ -> name.regionMatches(true, 0, prefix, 0, prefix.length()))
                        .map(key -> Map.of(key, name.substring(prefix.length()))));
    }

    /** Says that this plugin's code threw {@code cause} at the point that {@code when} describes. */
    public BellmanException failure(String when, Throwable cause) {
        return new BellmanException(
                "The " + this + " (" + source + ") failed " + when + ": " + Failures.describe(cause), cause);
    }

    @Override
    public String toString() {
        return kind + " '" + id() + "'";
    }
}
