package dev.bellman.cli;

import dev.bellman.core.plugin.Catalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Where plugins come from: the class path, the installation's {@code plugins} folder, and the command line. */
final class PluginOptions {
    /** The launchers set this to the folder of installed plugins. */
    private static final String FOLDER_PROPERTY = "bellman.plugins";

    @Option(
            names = "--plugins",
            paramLabel = "PATH",
            description = "A plugin: a jar, or a folder of jars that belong together. Repeatable.")
    private List<Path> named = new ArrayList<>();

    Catalog catalog() {
        Catalog catalog = installed().map(Catalog.builtIn()::withPluginsIn).orElse(Catalog.builtIn());
        for (Path plugin : named) {
            catalog = catalog.withPlugin(plugin);
        }
        return catalog;
    }

    private static Optional<Path> installed() {
        return Optional.ofNullable(System.getProperty(FOLDER_PROPERTY))
                .map(Path::of)
                .filter(Files::isDirectory);
    }
}
