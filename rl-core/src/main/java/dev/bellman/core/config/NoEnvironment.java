package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** What a run that learns from a log alone has in the place of an environment. */
record NoEnvironment() implements EnvironmentProvider<NoSettings> {
    static final String ID = "none";

    /** With the spaces that the log shows. */
    static EnvironmentSpec spec(Spaces spaces) {
        Catalog catalog = Catalog.builtIn().with(new NoEnvironment());
        Plugin<EnvironmentProvider<Record>> found =
                catalog.find(Kind.ENVIRONMENT, ID).plugin();
        PluginConfig<EnvironmentProvider<Record>> choice =
                new PluginConfig<>(new Plugin<>(found.kind(), found.provider(), "rl-core"), new NoSettings());
        return new EnvironmentSpec(
                choice,
                spaces,
                false,
                OptionalInt.empty(),
                OptionalDouble.empty(),
                Optional.empty(),
                new EnvironmentPool(choice, new EnvironmentFactory(catalog, Optional.empty())));
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public String description() {
        return "No environment";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Environment<?, ?> create(NoSettings settings) {
        throw new InvalidInputException(
                "This run has only a log. To play its policy, name an environment with --set env=ID.");
    }
}
