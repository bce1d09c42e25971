package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.Candidate;
import dev.bellman.core.loop.Training;
import dev.bellman.core.report.Report;
import dev.bellman.core.report.Showcase;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.store.AtomicFile;
import dev.bellman.core.store.Json;
import dev.bellman.core.store.RunFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An attempt in a run's folder, which it leaves fit to resume and to evaluate however the attempt ends. */
final class StoredAttempt {
    private final Attempt attempt;
    private final RunFolder folder;
    private final Configuration configuration;
    private final Training training;
    private final Listeners listeners;

    /** The caller holds the folder's lock. */
    StoredAttempt(Attempt attempt, RunFolder folder) {
        this.attempt = attempt;
        this.folder = folder;
        this.configuration = attempt.configuration();
        this.training = attempt.training();
        this.listeners = attempt.listeners();
    }

    Runner.Finished start() {
        AtomicFile.write(folder.config(), configuration.toYaml());
        return run(_ -> {});
    }

    /** The new settings are stored only once the checkpoint has been found to fit them. */
    Runner.Finished resume() {
        return run(writer -> {
            attempt.restoring(Layer.read(folder.config()));
            // The last evaluation and the video came after the last checkpoint.
            folder.readSummary()
                    .ifPresent(summary -> Stream.of(ExtraSteps.Purpose.values())
                            .forEach(purpose -> configuration
                                    .environments()
                                    .extraSteps()
                                    .raise(purpose, summary.path(purpose.key()).asLong())));
            SettingChanges.naming(attempt::changes, () -> {
                folder.checkpoints()
                        .restore(writer, steps -> ResumeCheck.requireNotPast(configuration, steps), listeners::notice);
                return writer;
            });
            folder.reopen(configuration.toYaml());
        });
    }

    private Runner.Finished run(Consumer<RunWriter> prepare) {
        Training.Outcome outcome;
        try (RunWriter writer = new RunWriter(folder, attempt)) {
            prepare.accept(writer);
            listeners.add(writer);
            attempt.announce(Optional.of(folder.path()));
            outcome = train(writer);
        } catch (RunInterruptedException | DivergenceException e) {
            report(folder, listeners);
            throw e;
        }
        Showcase.store(
                folder.path(),
                configuration,
                attempt.model(),
                outcome.progress().seconds(),
                listeners::notice);
        Runner.Finished finished = attempt.finished(outcome, Optional.of(folder.path()));
        AtomicFile.write(folder.summary(), Json.tree(finished.summary()).toPrettyString() + "\n");
        report(folder, listeners);
        return finished;
    }

    private Training.Outcome train(RunWriter writer) {
        try {
            try {
                training.run(writer::checkpointIfDue);
            } catch (RunInterruptedException e) {
                writer.checkpointMidway();
                throw e;
            }
            writer.checkpoint();
            Training.Outcome outcome = training.finish();
            writer.deliver(outcome.delivered(), outcome.last());
            return outcome;
        } catch (RunInterruptedException e) {
            salvage(writer, e);
            throw new RunInterruptedException(
                    "Stopped at step " + training.steps() + ". To carry on: rl resume " + shellWord(folder.path()));
        } catch (DivergenceException e) {
            throw attempt.diverged(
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
    private Optional<Candidate> salvage(RunWriter writer, Throwable failure) {
        try {
            training.fallback().ifPresent(writer::deliver);
            return training.fallback();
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

    /** A report can be written again at any time, so a failure here does not fail the run. */
    static void report(RunFolder folder, Listener listeners) {
        try {
            Report.write(List.of(folder.path()), folder.report());
        } catch (BellmanException e) {
            listeners.notice("There is no report: " + e.getMessage());
        }
    }
}
