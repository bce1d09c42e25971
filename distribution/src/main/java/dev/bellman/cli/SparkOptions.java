package dev.bellman.cli;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.env.remote.SparkIsolator;
import dev.bellman.store.yaml.Layer;
import dev.bellman.sweep.SparkRunner;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a Spark cluster. */
final class SparkOptions {
    @Option(
            names = "--spark",
            paramLabel = "MASTER",
            description = "Use the executors of Apache Spark, such as spark://host:7077.")
    private @Nullable String master;

    @Option(names = "--spark-conf", paramLabel = "KEY=VALUE", description = "A property for Spark. Repeatable.")
    private List<String> configuration = new ArrayList<>();

    boolean isGiven() {
        return master != null;
    }

    /** The command that starts Spark's driver, or none without {@code --spark}. */
    List<String> command() {
        if (master == null && !configuration.isEmpty()) {
            throw new InvalidInputException("--spark-conf needs --spark");
        }
        return master == null ? List.of() : SparkRunner.command(home(), master, configuration);
    }

    /** Runs {@code training} with this catalog and these settings, changed so that the environment runs on the cluster if there is one. */
    void train(Catalog catalog, List<Layer> layers, Output output, BiConsumer<Catalog, List<Layer>> training) {
        List<String> command = command();
        if (command.isEmpty()) {
            training.accept(catalog, layers);
            return;
        }
        try (SparkIsolator cluster = new SparkIsolator(command, home(), catalog.entries(), output::notice)) {
            Layer isolated = SettingOptions.option("--spark", "isolation.enabled", "true");
            training.accept(
                    catalog.with(cluster),
                    Stream.concat(layers.stream(), Stream.of(isolated)).toList());
        }
    }

    /** The installation, which is sent to the executors. */
    static Path home() {
        try {
            return Path.of(Main.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolveSibling("..")
                    .normalize();
        } catch (URISyntaxException e) {
            throw new BellmanException("Cannot find where Bellman is installed", e);
        }
    }
}
