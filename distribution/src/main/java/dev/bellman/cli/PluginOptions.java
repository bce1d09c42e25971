package dev.bellman.cli;

import dev.bellman.core.plugin.Catalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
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
        if (!named.isEmpty() || installed().filter(PluginOptions::holdsPlugins).isPresent()) {
            StandardOutput.divertDescriptor();
        }
        Catalog catalog = installed().map(Catalog.builtIn()::withPluginsIn).orElse(Catalog.builtIn());
        for (Path plugin : named) {
            catalog = catalog.withPlugin(plugin);
        }
        return catalog;
    }

    /** The zip's folder comes with a README. */
    private static boolean holdsPlugins(Path folder) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .anyMatch(name -> !name.equals("README.txt"));
    }

    private static Optional<Path> installed() {
        return Optional.ofNullable(System.getProperty(FOLDER_PROPERTY))
                .map(Path::of)
                .filter(Files::isDirectory);
    }
}
