package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.run.BaselinePlay;
import dev.bellman.core.run.StoredRun;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Play fresh episodes with a run's policy, or with a baseline.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class EvalCommand implements Runnable {
    @Parameters(paramLabel = "RUN", description = "The run's folder. With --baseline, an environment's name will do.")
    private Path run;

    @Option(
            names = "--episodes",
            paramLabel = "N",
            description = "How many to play (default: the run's eval.final_episodes).")
    private @Nullable String episodes;

    @Option(names = "--seed", paramLabel = "N", description = "The seed of the episodes (default: the run's).")
    private @Nullable String seed;

    @Option(names = "--last", description = "Use the run's last policy, not its best.")
    private boolean last;

    @Option(
            names = "--sample",
            negatable = true,
            description = "Sample from a stochastic policy, or take its most likely action.")
    private @Nullable Boolean sample;

    @Option(
            names = "--against",
            paramLabel = "OPPONENT",
            description = "In a game, play every seat in turn against random, one of the game's opponents, or a run.")
    private @Nullable String against;

    @Option(
            names = "--baseline",
            paramLabel = "NAME",
            description = "Play one of the environment's rules, or random, in the policy's place.")
    private @Nullable String baseline;

    @Option(names = "--record", paramLabel = "FILE.arrow", description = "Write every step to an Arrow file.")
    private @Nullable Path recording;

    @Option(names = "--gif", paramLabel = "FILE", description = "Record the first episode as a GIF.")
    private @Nullable Path gif;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        List<Layer> layers = settings.layers(
                SettingOptions.option("--episodes", "eval.final_episodes", episodes),
                SettingOptions.option("--seed", "seed", seed),
                SettingOptions.option("--against", "eval.against", against),
                SettingOptions.option("--sample", "eval.sample", sample == null ? null : sample.toString()));
        if (baseline != null) {
            playBaseline(baseline, layers);
            return;
        }
        try (StoredRun stored = new StoredRun(plugins.catalog(), run, last, layers, output::notice)) {
            stored.model().backend().notices().forEach(output::notice);
            Map<String, Object> figures =
                    stored.figures(RecordedEvaluation.evaluate(stored, recording, gif, output::notice));
            output.result(figures, () -> ResultText.of(figures));
        }
    }

    private void playBaseline(String name, List<Layer> layers) {
        if (last || sample != null || gif != null) {
            throw new InvalidInputException(
                    "--last, --sample and --gif are for a run's policy, and not for --baseline");
        }
        try (BaselinePlay play = new BaselinePlay(plugins.catalog(), run, name, layers, output::notice)) {
            Map<String, Object> figures = RecordedEvaluation.play(play, recording);
            output.result(figures, () -> ResultText.of(figures));
        }
    }
}
