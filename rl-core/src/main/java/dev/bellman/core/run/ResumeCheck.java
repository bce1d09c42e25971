package dev.bellman.core.run;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.store.RunFolder;
import dev.bellman.store.log.Metrics;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Refuses a resume that would replace a run's results with those of a shorter or another training. */
final class ResumeCheck {
    private ResumeCheck() {}

    /** A run starts again only if it stopped before its first checkpoint, and will make again all that it left. */
    static void requireNothingLost(RunFolder folder, Configuration configuration, boolean fromStart) {
        if (!fromStart) {
            folder.readSummary()
                    .ifPresent(summary ->
                            requireNotPast(configuration, summary.path("steps").asLong()));
            return;
        }
        for (Path file : List.of(folder.summary(), folder.lastPolicy())) {
            if (Files.exists(file)) {
                throw refusal(folder, "its " + file.getFileName() + " shows that it had one");
            }
        }
        if (folder.checkpoints().hasDamaged()) {
            throw refusal(folder, "it had some that were damaged");
        }
        long logged = Metrics.lastStep(folder.path());
        if (logged - configuration.run().lastStep() >= configuration.run().copies()) {
            throw refusal(folder, "its logs reach step " + logged);
        }
        List<String> changes = new SettingChanges(
                        Layer.read(folder.config()), SettingChanges.flatten(configuration.plain()))
                .toLearning();
        if (Files.exists(folder.policy()) && !changes.isEmpty()) {
            throw refusal(folder, "its policy was learned under other settings (" + String.join("; ", changes) + ")");
        }
    }

    static void requireNotPast(Configuration configuration, long steps) {
        RunSettings run = configuration.run();
        if (run.steps().filter(total -> steps - total >= run.copies()).isPresent()) {
            throw new InvalidInputException("The run has taken " + steps
                    + " steps already. --steps is the new total, so it cannot be " + run.lastStep() + ".");
        }
    }

    private static InvalidInputException refusal(RunFolder folder, String evidence) {
        return new InvalidInputException("The run " + folder.path() + " has no checkpoint to resume from, and "
                + evidence + ". Starting again would overwrite its results. "
                + folder.checkpoints().advice());
    }
}
