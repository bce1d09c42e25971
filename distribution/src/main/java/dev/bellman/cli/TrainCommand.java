package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "train", description = "Train an algorithm on an environment, or on a log.")
final class TrainCommand implements Runnable {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ALGORITHM",
            description = "Such as dqn or ppo; 'rl list' shows all.")
    private @Nullable String algorithm;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "ENVIRONMENT",
            description = "Such as cartpole or atari:breakout.")
    private @Nullable String environment;

    @Option(
            names = "--steps",
            paramLabel = "N",
            description = "Take this many agent steps (default: to the pass mark, or the preset's budget).")
    private @Nullable String steps;

    @Option(names = "--seed", paramLabel = "N", description = "The run's seed (default: 0).")
    private @Nullable String seed;

    @Option(names = "--out", paramLabel = "DIR", description = "A new folder for the run (default: one in ./runs).")
    private @Nullable Path out;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Settings in YAML, which may name the algorithm and the environment.")
    private @Nullable Path config;

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "A preset of the environment or of the algorithm; 'rl describe' lists them.")
    private @Nullable String preset;

    @Option(
            names = "--data",
            paramLabel = "FILE",
            description = "The log that bc or iql learns from: CSV, Parquet or Arrow, or a folder of them.")
    private @Nullable String data;

    @Option(
            names = "--from",
            paramLabel = "RUN",
            description = "Start from the policy of this run, or from a policy file.")
    private @Nullable String from;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private SparkOptions spark = new SparkOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        if (config == null && environment == null && data == null) {
            throw new InvalidInputException(
                    "Name an algorithm and an environment, as in 'rl train dqn cartpole', or give --config. 'rl list' shows them.");
        }
        List<Layer> layers = settings.layers(
                config == null ? Layer.EMPTY : Layer.read(config),
                SettingOptions.option("command line", "algorithm", algorithm),
                SettingOptions.option("command line", "env", environment),
                SettingOptions.option("--steps", "steps", steps),
                SettingOptions.option("--seed", "seed", seed),
                SettingOptions.option("--data", "data.file", data),
                SettingOptions.option("--from", "from", from),
                SettingOptions.option("--preset", "preset", preset));

        OutputDirectory directory =
                out == null ? new OutputDirectory.Inside(Path.of("runs")) : new OutputDirectory.Folder(out);
        spark.train(plugins.catalog(), layers, output, (catalog, all) -> {
            Configuration configuration = Resolver.resolve(catalog, all);
            TrainingDisplay.run(output, runner -> runner.train(configuration, directory));
        });
    }
}
