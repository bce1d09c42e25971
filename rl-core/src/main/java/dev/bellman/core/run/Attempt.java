package dev.bellman.core.run;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.event.Listener;
import dev.bellman.core.loop.Training;
import dev.bellman.core.policy.Model;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.wiring.Wiring;
import java.nio.file.Path;
import java.util.Optional;

/** One stretch of a run, from its start or a checkpoint to its end, an interruption or a failure. */
final class Attempt implements AutoCloseable {
    private final Configuration configuration;
    private final Listeners listeners;
    private final Wiring wiring;
    private final Training training;
    private Layer storedSettings = Layer.EMPTY;

    Attempt(Runner runner, Configuration configuration, boolean fromStart) {
        JvmFlags.require();
        this.configuration = configuration;
        this.listeners = new Listeners(runner.listeners());
        this.wiring = new Wiring(configuration.recipe(), configuration.scenario()::model, runner.modules());
        try {
            if (fromStart) {
                Prefill.apply(configuration.recipe(), wiring.parts());
            }
            this.training = new Training(
                    configuration,
                    wiring.parts(),
                    listeners,
                    runner.interrupted(),
                    () -> changes().toEpisodes());
        } catch (Throwable e) {
            wiring.close(listeners::notice);
            throw e;
        }
    }

    /** Trains with no folder. {@link StoredAttempt} trains in one. */
    Runner.Finished inMemory() {
        announce(Optional.empty());
        try {
            training.run(() -> {});
            return finished(training.finish(), Optional.empty());
        } catch (DivergenceException e) {
            throw diverged(e, "");
        }
    }

    Configuration configuration() {
        return configuration;
    }

    Training training() {
        return training;
    }

    Listeners listeners() {
        return listeners;
    }

    Model model() {
        return wiring.parts().model();
    }

    /** Says under which settings the state that is being restored was stored. */
    void restoring(Layer settings) {
        storedSettings = settings;
    }

    SettingChanges changes() {
        return new SettingChanges(storedSettings, SettingChanges.flatten(configuration.plain()));
    }

    @Override
    public void close() {
        try {
            training.close();
        } finally {
            wiring.close(listeners::notice);
        }
    }

    void announce(Optional<Path> folder) {
        NetworkBackend backend = model().backend();
        listeners.started(new Listener.Start(
                configuration.title(), backend.device(), folder, training.steps(), training.lastStep()));
        backend.notices().forEach(listeners::notice);
        Budget budget = configuration.run().budget(training.steps(), configuration.stepLimit());
        configuration
                .recipe()
                .algorithm()
                .make((provider, settings) ->
                        provider.obstacles(settings, wiring.parts().task(), budget))
                .forEach(listeners::notice);
    }

    DivergenceException diverged(DivergenceException cause, String kept) {
        return new DivergenceException("Learning diverged at step " + training.steps() + ": " + cause.getMessage()
                + ". A lower learning rate usually helps." + kept);
    }

    Runner.Finished finished(Training.Outcome outcome, Optional<Path> folder) {
        return new Runner.Finished(
                outcome,
                outcome.delivered().saved(configuration.recipe()),
                folder,
                Summary.of(configuration, wiring.parts(), outcome, folder));
    }
}
