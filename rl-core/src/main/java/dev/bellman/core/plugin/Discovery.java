package dev.bellman.core.plugin;

import dev.bellman.api.BellmanException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** One search for providers, in which a broken one does not hide the others. */
record Discovery(List<Plugin<?>> plugins, List<Catalog.Broken> broken) {
    /** A services file that cannot be read fails again at every try. */
    private static final int MOST_FAILURES = 50;

    void open(Path entry) {
        String source = entry.toAbsolutePath().normalize().toString();
        if (plugins.stream().anyMatch(plugin -> plugin.source().equals(source))) {
            return;
        }
        int before = plugins.size() + broken.size();
        try {
            scan(PluginLoader.open(entry), Optional.of(source));
        } catch (IOException | BellmanException e) {
            broken.add(new Catalog.Broken(source, String.valueOf(e.getMessage())));
        }
        if (plugins.size() + broken.size() == before) {
            broken.add(
                    new Catalog.Broken(
                            source,
                            "it names no provider in META-INF/services (a plugin and its libraries go in a folder of their own)"));
        }
    }

    void scan(ClassLoader loader, Optional<String> source) {
        for (Kind<?> kind : Kind.ALL) {
            Iterator<?> providers = ServiceLoader.load(kind.service(), loader).iterator();
            int failures = 0;
            while (failures < MOST_FAILURES) {
                try {
                    if (!providers.hasNext()) {
                        break;
                    }
                    Object provider = providers.next();
                    Plugin<?> plugin = kind.plugin(provider, source.orElseGet(() -> jarOf(provider)));
                    if (source.isPresent()) {
                        probe(plugin);
                    }
                    plugins.add(plugin);
                } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
                    failures++;
                    Catalog.Broken entry = new Catalog.Broken(source.orElse("the class path"), reason(e));
                    if (!broken.contains(entry)) {
                        broken.add(entry);
                    }
                }
            }
        }
    }

    /** Tries now what would otherwise fail in the middle of a command that has nothing to do with this plugin. */
    private static void probe(Plugin<?> plugin) {
        Provider<?> provider = plugin.provider();
        for (Method method : provider.getClass().getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                throw new AbstractMethodError(provider.getClass().getName() + " lacks the method " + method.getName());
            }
        }
        Objects.requireNonNull(provider.id(), "id() returned null");
        Objects.requireNonNull(provider.description(), "description() returned null");
        Objects.requireNonNull(provider.aliases(), "aliases() returned null");
        plugin.schema();
    }

    private static String reason(Throwable failure) {
        if (failure instanceof ServiceConfigurationError) {
            return failure.getMessage()
                    + (failure.getCause() == null ? "" : ": " + Failures.describe(failure.getCause()));
        }
        return Failures.describe(failure);
    }

    private static String jarOf(Object provider) {
        CodeSource code = provider.getClass().getProtectionDomain().getCodeSource();
        return code == null || code.getLocation() == null
                ? "the class path"
                : code.getLocation().getPath().replaceAll(".*/(?=.)", "");
    }
}
