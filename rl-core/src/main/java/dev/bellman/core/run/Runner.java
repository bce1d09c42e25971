package dev.bellman.core.run;

import com.google.inject.Module;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.Trainer;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.store.RunFolder;
import dev.bellman.store.RunLock;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Starts and resumes runs. Nothing is written until the learner and the environments have been made, so a refused run leaves no trace.
 *
 * @param modules Guice modules that override the run's bindings
 * @param interrupted asked about ten times a second; once true, the run is saved and ends in {@link RunInterruptedException}
 * @param baselines the program's rules by name, which are scored beside the environment's
 */
public record Runner(
        List<Module> modules,
        List<Listener> listeners,
        BooleanSupplier interrupted,
        Map<String, Function<Object, Object>> baselines) {
    public Runner(List<Module> modules, List<Listener> listeners, BooleanSupplier interrupted) {
        this(modules, listeners, interrupted, Map.of());
    }

    /**
     * A run that has ended well.
     *
     * @param summary the content of {@code summary.json}
     */
    public record Finished(
            Trainer.Outcome outcome, SavedPolicy policy, Optional<Path> folder, Map<String, Object> summary) {}

    /** Closes the configuration's environments, however the run ends. */
    public Finished train(Configuration configuration, OutputDirectory output) {
        try (RunExecution execution = new RunExecution(this, configuration, true)) {
            String name = configuration.agentConfig().algorithm().id() + "-"
                    + (configuration.hasEnvironment()
                            ? configuration.environmentSpec().name()
                            : "log");
            return switch (output) {
                case OutputDirectory.Nowhere _ -> execution.inMemory();
                case OutputDirectory.Folder(Path path) -> start(execution, RunLock.create(path));
                case OutputDirectory.Inside(Path parent) -> start(execution, RunLock.createIn(parent, name));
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
                try (RunExecution execution = new RunExecution(this, configuration, fromStart)) {
                    return new PersistentRun(execution, folder).resume();
                }
            } finally {
                close(configuration);
            }
        }
    }

    private void close(Configuration configuration) {
        configuration.close(new Listeners(listeners)::notice);
    }

    private static Finished start(RunExecution execution, RunLock lock) {
        try (lock) {
            return new PersistentRun(execution, lock.folder()).start();
        }
    }
}
