package dev.bellman.core.config;

import dev.bellman.api.BellmanException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.core.plugin.Plugin;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A plugin with its settings.
 *
 * @param <P> the provider interface
 */
public record PluginConfig<P extends Provider<Record>>(Plugin<P> plugin, Record settings) {
    public P provider() {
        return plugin.provider();
    }

    public String id() {
        return plugin.id();
    }

    /** Calls the provider. What it throws keeps its message if it has one for the user, and otherwise names the plugin. */
    public <T> T make(BiFunction<P, Record, T> factory) {
        // A plugin's libraries look for their services through this loader, and must not find those of Bellman's.
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(provider().getClass().getClassLoader());
        try {
            return Objects.requireNonNull(factory.apply(provider(), settings), "it returned null");
        } catch (BellmanException e) {
            throw e;
        } catch (Throwable e) {
            throw plugin.failure("to start", e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    Map<String, @Nullable Object> plain() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        plain.put(Sections.ID, id());
        plain.putAll(plugin.schema().plain(settings));
        return plain;
    }
}
