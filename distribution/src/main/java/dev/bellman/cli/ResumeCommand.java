package dev.bellman.cli;

import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "resume", description = "Carry a run on from its last checkpoint.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ResumeCommand implements Runnable {
    @Parameters(paramLabel = "RUN", description = "The run's folder.")
    private Path run;

    @Option(names = "--steps", paramLabel = "N", description = "The new total of agent steps.")
    private @Nullable String steps;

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
        List<Layer> layers = settings.layers(SettingOptions.option("--steps", "steps", steps));
        spark.train(
                plugins.catalog(),
                layers,
                output,
                (catalog, all) -> TrainingDisplay.run(output, runner -> runner.resume(catalog, run, all)));
    }
}
