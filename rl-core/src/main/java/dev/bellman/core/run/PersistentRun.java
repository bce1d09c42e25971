package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.PolicySnapshot;
import dev.bellman.core.loop.Trainer;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Json;
import dev.bellman.store.Reporter;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A run execution that has a folder. However it ends, the folder can be resumed and evaluated. */
final class PersistentRun {
    private final RunExecution execution;
    private final RunFolder folder;
    private final Configuration configuration;
    private final Trainer trainer;
    private final Listeners listeners;

    /** The caller holds the folder's lock. */
    PersistentRun(RunExecution execution, RunFolder folder) {
        this.execution = execution;
        this.folder = folder;
        this.configuration = execution.configuration();
        this.trainer = execution.trainer();
        this.listeners = execution.listeners();
    }

    Runner.Finished start() {
        AtomicFile.write(folder.config(), configuration.toYaml());
        return run(_ -> {});
    }

    /** The new settings are stored only once the checkpoint has been found to fit them. */
    Runner.Finished resume() {
        return run(writer -> {
            execution.restoring(Layer.read(folder.config()));
            // The last evaluation and the video came after the last checkpoint.
            folder.readSummary()
                    .ifPresent(summary -> Stream.of(ExtraSteps.Purpose.values())
                            .forEach(purpose -> configuration
                                    .environments()
                                    .extraSteps()
                                    .raise(purpose, summary.path(purpose.key()).asLong())));
            SettingChanges.naming(execution::changes, () -> {
                folder.checkpoints()
                        .restore(writer, steps -> ResumeCheck.requireNotPast(configuration, steps), listeners::notice);
                return writer;
            });
            folder.reopen(configuration.toYaml());
        });
    }

    private Runner.Finished run(Consumer<RunWriter> prepare) {
        Trainer.Outcome outcome;
        try (RunWriter writer = new RunWriter(folder, execution)) {
            prepare.accept(writer);
            listeners.add(writer);
            execution.announce(Optional.of(folder.path()));
            outcome = train(writer);
        } catch (RunInterruptedException | DivergenceException e) {
            report(folder, listeners);
            throw e;
        }
        double seconds = outcome.progress().seconds();
        if (configuration.hasEnvironment()) {
            reporters()
                    .forEach(reporter -> reporter.storeAssets(
                            folder.path(),
                            new PolicyPlayback(configuration, execution.model()),
                            seconds,
                            listeners::notice));
        }
        Runner.Finished finished = execution.finished(outcome, Optional.of(folder.path()));
        AtomicFile.write(folder.summary(), Json.tree(finished.summary()).toPrettyString() + "\n");
        report(folder, listeners);
        return finished;
    }

    private Trainer.Outcome train(RunWriter writer) {
        try {
            try {
                trainer.run(writer::checkpointIfDue);
            } catch (RunInterruptedException e) {
                writer.checkpointMidway();
                throw e;
            }
            writer.checkpoint();
            Trainer.Outcome outcome = execution.finish();
            writer.deliver(outcome.delivered(), outcome.last());
            return outcome;
        } catch (RunInterruptedException e) {
            salvage(writer, e);
            throw new RunInterruptedException(
                    "Stopped at step " + trainer.steps() + ". To carry on: rl resume " + shellWord(folder.path()));
        } catch (DivergenceException e) {
            throw execution.diverged(
                    e,
                    salvage(writer, e)
                            .map(kept -> " The last good policy, from step " + kept.steps() + ", is kept in "
                                    + folder.path() + ".")
                            .orElse(""));
        } catch (Throwable e) {
            salvage(writer, e);
            throw e;
        }
    }

    /** Stores the best policy of a run that ends in {@code failure}. It may fit on a disk where a checkpoint did not. */
    private Optional<PolicySnapshot> salvage(RunWriter writer, Throwable failure) {
        try {
            trainer.fallback().ifPresent(writer::deliver);
            return trainer.fallback();
        } catch (BellmanException e) {
            failure.addSuppressed(e);
            return Optional.empty();
        }
    }

    /** The path in a form that stays one word of text when it is pasted into a shell. */
    private static String shellWord(Path path) {
        String text = path.toString();
        return text.matches("[\\w./][\\w./-]*") ? text : "-- '" + text.replace("'", "'\\''") + "'";
    }

    private static Iterable<Reporter> reporters() {
        return ServiceLoader.load(Reporter.class, Reporter.class.getClassLoader());
    }

    /** A report can be written again at any time, so a failure here does not fail the run. */
    static void report(RunFolder folder, Listener listeners) {
        try {
            reporters().forEach(reporter -> reporter.write(folder));
        } catch (BellmanException e) {
            listeners.notice("There is no report: " + e.getMessage());
        }
    }
}
