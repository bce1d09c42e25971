package dev.bellman.core.plugin;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plugins that can be used, and those that failed to load. Immutable, and safe for many threads. */
public final class Catalog {
    /** Something that should have been a plugin, and why it is not. */
    public record Broken(String source, String reason) {}

    /**
     * A plugin found by one of its names.
     *
     * @param implied the settings of that plugin which the name implies
     * @param <P> the provider interface
     */
    public record Match<P extends Provider<Record>>(Plugin<P> plugin, Map<String, Object> implied) {}

    /** The source of a provider that a program handed over. */
    public static final String GIVEN_IN_JAVA = "given in Java";

    private static final class ClassPath {
        static final Catalog CATALOG = new Catalog(List.of(), List.of(), null)
                .plus(found -> found.scan(Catalog.class.getClassLoader(), Optional.empty()));
    }

    private final List<Plugin<?>> plugins;
    private final List<Broken> broken;

    private final @Nullable Isolator isolator;

    private Catalog(List<Plugin<?>> plugins, List<Broken> broken, @Nullable Isolator isolator) {
        this.isolator = isolator;
        this.plugins = plugins;
        this.broken = broken;
    }

    /** The providers on the application's class path. */
    public static Catalog builtIn() {
        return ClassPath.CATALOG;
    }

    /** This catalog and the providers in a jar, or in a folder of jars that belong together, under their own class loader. */
    public Catalog withPlugin(Path entry) {
        if (!Files.exists(entry)) {
            throw new InvalidInputException("There is no plugin at " + entry);
        }
        return plus(found -> found.open(entry));
    }

    /** This catalog and every entry of a folder such as the zip's {@code plugins}, each a plugin of its own. */
    public Catalog withPluginsIn(Path folder) {
        try {
            List<Path> entries = PluginLoader.children(folder);
            return plus(found -> entries.forEach(found::open));
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read the plugins in " + folder + ": " + Failures.reason(e), e);
        }
    }

    /** This catalog and one more provider, in place of any of its kind and id. */
    public Catalog with(Provider<?> provider) {
        List<Plugin<?>> all = new ArrayList<>(plugins);
        for (Kind<?> kind : Kind.ALL) {
            if (kind.service().isInstance(provider)) {
                all.removeIf(plugin -> plugin.kind().equals(kind) && plugin.id().equalsIgnoreCase(provider.id()));
                all.add(kind.plugin(provider, GIVEN_IN_JAVA));
            }
        }
        return new Catalog(List.copyOf(all), broken, isolator);
    }

    /** This catalog, with another place for isolated environments than this machine. */
    public Catalog with(Isolator elsewhere) {
        return new Catalog(plugins, broken, elsewhere);
    }

    public Isolator isolator() {
        return isolator != null
                ? isolator
                : ServiceLoader.load(Isolator.class, Catalog.class.getClassLoader())
                        .findFirst()
                        .orElseThrow(
                                () -> new InvalidInputException("isolation needs rl-env-remote on the class path"));
    }

    /** The plugins of one kind, in the order of their ids. */
    @SuppressWarnings("unchecked") // A plugin's kind fixes its provider's type.
    public <P extends Provider<Record>> List<Plugin<P>> all(Kind<P> kind) {
        return plugins.stream()
                .filter(plugin -> plugin.kind().equals(kind))
                .map(plugin -> (Plugin<P>) plugin)
                .sorted(Comparator.comparing(Plugin::id))
                .toList();
    }

    /** The jars and folders of the outside plugins that loaded. */
    public List<Path> entries() {
        return plugins.stream()
                .flatMap(plugin -> plugin.entry().stream())
                .distinct()
                .toList();
    }

    /** What failed to load, and the plugins that cannot be used because they share an id. */
    public List<Broken> broken() {
        List<Broken> all = new ArrayList<>(broken);
        plugins.stream()
                .collect(Collectors.groupingBy(
                        Plugin::toString, TreeMap::new, Collectors.mapping(Plugin::source, Collectors.toList())))
                .forEach((name, sources) -> {
                    if (sources.size() > 1) {
                        all.add(new Broken(String.join(" and ", sources), "both provide the " + name));
                    }
                });
        return all;
    }

    /** The plugin with this id or alias, in any letter case. Two with that name are an {@link InvalidInputException}. */
    public <P extends Provider<Record>> Optional<Match<P>> lookUp(Kind<P> kind, String name) {
        List<Match<P>> matches = all(kind).stream()
                .flatMap(plugin -> plugin.implied(name.strip()).map(implied -> new Match<>(plugin, implied)).stream())
                .toList();
        if (matches.size() > 1) {
            throw new InvalidInputException(matches.stream()
                    .map(match -> match.plugin().source())
                    .collect(Collectors.joining(
                            " and ", "The " + kind + " '" + name + "' is provided by both ", ". Remove one of them.")));
        }
        return matches.stream().findFirst();
    }

    /** Like {@link #lookUp}, but an unknown name is an {@link InvalidInputException} that gives the nearest ones. */
    public <P extends Provider<Record>> Match<P> find(Kind<P> kind, String name) {
        return lookUp(kind, name).orElseThrow(() -> {
            String ids = all(kind).stream().map(Plugin::id).collect(Collectors.joining(", "));
            String hint = Suggestions.nearest(
                    name,
                    names(kind),
                    "The " + kind.plural() + " are: " + (ids.isEmpty() ? "none" : ids)
                            + ". If it is a plugin's, add that with --plugins.");
            String failed = broken.stream()
                    .map(entry -> " " + entry.source() + " did not load: " + entry.reason() + ".")
                    .collect(Collectors.joining());
            return new InvalidInputException(
                    "There is no " + kind + " " + Suggestions.quote(name) + ". " + hint + failed);
        });
    }

    /** Every id and alias of one kind. */
    public List<String> names(Kind<?> kind) {
        return all(kind).stream()
                .flatMap(plugin -> Stream.concat(Stream.of(plugin.id()), plugin.provider().aliases().keySet().stream()))
                .toList();
    }

    private Catalog plus(Consumer<Discovery> search) {
        Discovery found = new Discovery(new ArrayList<>(plugins), new ArrayList<>(broken));
        search.accept(found);
        return new Catalog(List.copyOf(found.plugins()), List.copyOf(found.broken()), isolator);
    }
}
