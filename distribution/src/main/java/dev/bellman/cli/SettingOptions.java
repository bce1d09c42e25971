package dev.bellman.cli;

import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which any command that runs a policy changes settings. */
final class SettingOptions {
    @Option(names = "--backend", paramLabel = "ID", description = "Where the network runs: cpu or onnx.")
    private @Nullable String backend;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "The most threads to use (default: one for each core).")
    private @Nullable String threads;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Any setting; 'rl describe' lists them. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    /** An option as the setting that it stands for, so that both are read and checked alike. */
    static Layer option(String option, String key, @Nullable String value) {
        return value == null ? Layer.EMPTY : Layer.of(key, value, Origin.of(option));
    }

    /** These options, over the command's own, the lowest first. */
    List<Layer> layers(Layer... own) {
        return Stream.of(
                        Stream.of(own),
                        Stream.of(option("--backend", "backend", backend), option("--threads", "threads", threads)),
                        assignments.stream().map(assignment -> Layer.assignment(assignment, Origin.of("--set"))))
                .flatMap(Function.identity())
                .toList();
    }
}
