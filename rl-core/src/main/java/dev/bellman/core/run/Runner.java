package dev.bellman.core.run;

import com.google.inject.Module;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.Training;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.store.RunFolder;
import dev.bellman.core.store.RunLock;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Carries runs out. Nothing is written until every part has been made, so a refused run leaves no trace.
 *
 * @param modules Guice modules that override the run's bindings
 * @param interrupted asked about ten times a second; once true, the run is saved and ends in {@link RunInterruptedException}
 */
public record Runner(List<Module> modules, List<Listener> listeners, BooleanSupplier interrupted) {
    /**
     * A run that has ended well.
     *
     * @param summary the content of {@code summary.json}
     */
    public record Finished(
            Training.Outcome outcome, SavedPolicy policy, Optional<Path> folder, Map<String, Object> summary) {}

    /** Closes the configuration's environments, however the run ends. */
    public Finished train(Configuration configuration, Destination destination) {
        try (Attempt attempt = new Attempt(this, configuration, true)) {
            String name = configuration.recipe().algorithm().id() + "-"
                    + configuration.scenario().name();
            return switch (destination) {
                case Destination.Nowhere _ -> attempt.inMemory();
                case Destination.Folder(Path path) -> start(attempt, RunLock.create(path));
                case Destination.Inside(Path parent) -> start(attempt, RunLock.createIn(parent, name));
            };
        } finally {
            close(configuration);
        }
    }

    /** Carries on from the newest whole checkpoint, or from the start if the run never wrote one. */
    public Finished resume(Catalog catalog, Path run, List<Layer> overrides) {
        RunFolder folder = RunFolder.existing(run);
        try (RunLock lock = RunLock.open(folder)) {
            Configuration configuration = StoredRun.configuration(catalog, lock.folder(), overrides);
            try {
                boolean fromStart = folder.checkpoints().isEmpty();
                ResumeCheck.requireNothingLost(folder, configuration, fromStart);
                try (Attempt attempt = new Attempt(this, configuration, fromStart)) {
                    return new StoredAttempt(attempt, folder).resume();
                }
            } finally {
                close(configuration);
            }
        }
    }

    private void close(Configuration configuration) {
        configuration.environments().close(new Listeners(listeners)::notice);
    }

    private static Finished start(Attempt attempt, RunLock lock) {
        try (lock) {
            return new StoredAttempt(attempt, lock.folder()).start();
        }
    }
}
