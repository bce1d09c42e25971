package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Isolator;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.settings.Problems;
import dev.bellman.store.yaml.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes copies of an environment, in this JVM or in workers. */
public final class EnvironmentFactory {
    private final Catalog catalog;
    private final Optional<IsolationSettings> isolation;

    EnvironmentFactory(Catalog catalog, Optional<IsolationSettings> isolation) {
        this.catalog = catalog;
        this.isolation = isolation.filter(IsolationSettings::enabled);
    }

    /** For a worker: makes copies in this JVM. Unlike a {@link Resolver}, it makes none to look at, which a simulator may not allow. */
    public static Supplier<Environment<?, ?>> here(Catalog catalog, Layer given) {
        Problems problems = new Problems();
        Layer user = Sections.stack(catalog, List.of(given));
        List<Layer> layers = new ArrayList<>(Presets.layers(catalog, user, problems));
        layers.add(user);
        Optional<PluginConfig<EnvironmentProvider<Record>>> chosen =
                new Binder(catalog, Sections.stack(catalog, layers), problems).required(Kind.ENVIRONMENT);
        problems.throwIfAny();
        PluginConfig<EnvironmentProvider<Record>> choice = new PluginConfig<>(
                chosen.orElseThrow().plugin(), chosen.orElseThrow().make(EnvironmentProvider::resolve));
        return () -> choice.make(EnvironmentProvider::create);
    }

    Environment<?, ?> create(PluginConfig<EnvironmentProvider<Record>> choice) {
        if (isolation.isEmpty()) {
            return choice.make(EnvironmentProvider::create);
        }
        if (choice.plugin().source().equals(Catalog.GIVEN_IN_JAVA)) {
            throw new InvalidInputException(
                    IsolationSettings.KEY + ": a worker cannot make an environment that was handed to a Pipeline."
                            + " Name its provider in META-INF/services, on the class path or in a plugin.");
        }
        return catalog.isolator()
                .create(new Isolator.Request(
                        choice.plugin(),
                        choice.plain(),
                        () -> choice.make(EnvironmentProvider::dataFiles),
                        isolation.get().copiesPerWorker(),
                        isolation.get().hangSeconds()));
    }
}
