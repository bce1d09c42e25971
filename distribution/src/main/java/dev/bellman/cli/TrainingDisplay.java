package dev.bellman.cli;

import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.run.Runner;
import dev.bellman.core.settings.Numerals;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a training job with its progress on standard error, and prints its result. */
final class TrainingDisplay implements Listener {
    private final Output output;
    private @Nullable ProgressDisplay progressDisplay;
    private boolean planning;

    private TrainingDisplay(Output output) {
        this.output = output;
    }

    static void run(Output output, Function<Runner, Runner.Finished> job) {
        TrainingDisplay display = new TrainingDisplay(output);
        Map<String, Object> summary;
        try {
            summary = job.apply(new Runner(List.of(), List.of(display), Interruption.heed()))
                    .summary();
        } finally {
            if (display.progressDisplay != null) {
                display.progressDisplay.close();
            }
        }
        output.result(summary, () -> ResultText.of(summary));
    }

    @Override
    public void started(Start start) {
        String from = start.steps() == 0 ? "" : String.format(Locale.ROOT, " from step %,d", start.steps());
        notice("Training " + start.title() + from + " with " + start.device()
                + start.folder().map(folder -> ", in " + folder).orElse(""));
        planning = start.lastStep() == 0;
        progressDisplay =
                new ProgressDisplay(output.err(), planning ? "sweeps" : "steps", start.steps(), start.lastStep());
    }

    @Override
    public void notice(String message) {
        if (progressDisplay == null) {
            output.notice(message);
        } else {
            progressDisplay.say(message);
        }
    }

    @Override
    public void progress(Progress progress) {
        String detail = progress.meanReturn().isPresent()
                ? ", mean return " + Numerals.brief(progress.meanReturn().getAsDouble())
                : "";
        Objects.requireNonNull(progressDisplay).show(planning ? progress.updates() : progress.steps(), detail);
    }
}
