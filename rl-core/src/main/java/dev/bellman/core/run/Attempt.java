package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Listeners;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.Candidate;
import dev.bellman.core.loop.Training;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.report.Report;
import dev.bellman.core.report.Showcase;
import dev.bellman.core.store.AtomicFile;
import dev.bellman.core.store.Json;
import dev.bellman.core.store.RunFolder;
import dev.bellman.core.wiring.Wiring;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One stretch of a run, from its start or a checkpoint to its end, an interruption or a failure. */
final class Attempt implements AutoCloseable {
    private final Configuration configuration;
    private final Listeners listeners;
    private final Wiring wiring;
    private final Training training;

    Attempt(Runner runner, Configuration configuration, boolean fromStart) {
        JvmFlags.require();
        this.configuration = configuration;
        this.listeners = new Listeners(runner.listeners());
        this.wiring = new Wiring(configuration.recipe(), configuration.scenario()::model, runner.modules());
        try {
            if (fromStart) {
                Prefill.apply(configuration.recipe(), wiring.parts());
            }
            this.training = new Training(configuration, wiring.parts(), listeners, runner.interrupted());
        } catch (RuntimeException e) {
            wiring.close();
            throw e;
        }
    }

    Runner.Finished inMemory() {
        announce(Optional.empty());
        try {
            training.run(() -> {});
            return finished(training.finish(), Optional.empty());
        } catch (DivergenceException e) {
            throw diverged(e, "");
        }
    }

    Runner.Finished in(RunFolder folder, boolean resume) {
        if (!resume) {
            AtomicFile.write(folder.config(), configuration.toYaml());
        }
        Training.Outcome outcome;
        try (RunWriter writer = new RunWriter(folder, configuration, training)) {
            if (resume) {
                folder.checkpoints().restore(writer, this::requireNotPast, listeners::notice);
                folder.reopen(configuration.toYaml());
            }
            listeners.add(writer);
            announce(Optional.of(folder.path()));
            outcome = train(folder, writer);
        } catch (RunInterruptedException | DivergenceException e) {
            report(folder);
            throw e;
        }
        Showcase.store(
                folder.path(),
                configuration,
                wiring.parts().model(),
                outcome.progress().seconds(),
                listeners::notice);
        Runner.Finished finished = finished(outcome, Optional.of(folder.path()));
        AtomicFile.write(folder.summary(), Json.tree(finished.summary()).toPrettyString() + "\n");
        report(folder);
        return finished;
    }

    @Override
    public void close() {
        try (wiring) {
            training.close();
        }
    }

    private Training.Outcome train(RunFolder folder, RunWriter writer) {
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
            throw diverged(
                    e,
                    salvage(writer, e)
                            .map(kept -> " The last good policy, from step " + kept.steps() + ", is kept in "
                                    + folder.path() + ".")
                            .orElse(""));
        } catch (BellmanException e) {
            salvage(writer, e);
            throw e;
        }
    }

    /** Stores the best policy of a run that ends in {@code failure}. It may fit on a disk where a checkpoint did not. */
    private Optional<Candidate> salvage(RunWriter writer, BellmanException failure) {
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
    private void report(RunFolder folder) {
        try {
            Report.write(List.of(folder.path()), folder.report());
        } catch (BellmanException e) {
            listeners.notice("There is no report: " + e.getMessage());
        }
    }

    private void announce(Optional<Path> folder) {
        NetworkBackend backend = wiring.parts().model().backend();
        listeners.started(new Listener.Start(
                configuration.title(), backend.device(), folder, training.steps(), training.lastStep()));
        backend.notices().forEach(listeners::notice);
    }

    private void requireNotPast(long steps) {
        if (configuration
                .run()
                .steps()
                .filter(total -> steps - total >= configuration.run().copies())
                .isPresent()) {
            throw new InvalidInputException(
                    "The run has taken " + steps + " steps already. --steps is the new total, so it cannot be "
                            + configuration.run().lastStep() + ".");
        }
    }

    private DivergenceException diverged(DivergenceException cause, String kept) {
        return new DivergenceException("Learning diverged at step " + training.steps() + ": " + cause.getMessage()
                + ". A lower learning rate usually helps." + kept);
    }

    private Runner.Finished finished(Training.Outcome outcome, Optional<Path> folder) {
        return new Runner.Finished(
                outcome,
                new SavedPolicy(configuration.recipe(), outcome.delivered().policy()),
                folder,
                Summary.of(configuration, wiring.parts(), outcome, folder));
    }
}
