package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.report.SweepResults;
import dev.bellman.sweep.LocalRunner;
import dev.bellman.sweep.SparkRunner;
import dev.bellman.sweep.Sweep;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sweep", description = "Train a grid or a random search of settings on several seeds, and rank them.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SweepCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The sweep, in YAML: base, seeds, and grid or random.")
    private Path file;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The sweep's folder, new or to carry on (default: ./sweeps/ and the file's name).")
    private @Nullable Path out;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "The most trials at once on this machine (default: one for each core).")
    private @Nullable Integer jobs;

    @Option(names = "--retry-failed", description = "Run the trials that failed before again.")
    private boolean retryFailed;

    @Mixin
    private SparkOptions spark = new SparkOptions();

    /** Given by the driver when a user starts it through spark-submit. */
    @Option(names = "--hand-over", hidden = true)
    private @Nullable Path job;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        boolean local = !spark.isGiven() && job == null;
        if (jobs != null && (jobs < 1 || !local)) {
            throw new InvalidInputException(
                    local ? "--jobs must be at least 1" : "--jobs is for this machine; on Spark, set spark.cores.max");
        }
        List<String> submit = spark.command();
        Path folder = out == null
                ? Path.of("sweeps", String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", ""))
                : out;
        try (Sweep sweep = new Sweep(file, folder, plugins.catalog(), settings.layers(), local, retryFailed)) {
            sweep.notice().ifPresent(output::notice);

            try (SweepDisplay display = new SweepDisplay(output, sweep, Interruption.heed())) {
                if (local) {
                    LocalRunner.run(sweep, jobs == null ? OptionalInt.empty() : OptionalInt.of(jobs), display);
                } else if (job == null) {
                    new SparkRunner(sweep, SparkOptions.home(), display).submit(submit);
                } else {
                    new SparkRunner(sweep, SparkOptions.home(), display).handOver(job);
                }
            }
            SweepResults results = sweep.conclude();
            SweepDisplay.print(output, sweep, results);
            return results.best().isEmpty() ? Main.FAILED : 0;
        }
    }
}
