package dev.bellman.core.run;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.event.Listener;
import dev.bellman.core.loop.Trainer;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.StartingPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.wiring.Wiring;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One execution of a run, from its start or a checkpoint to its end, an interruption or a failure. */
final class RunExecution implements AutoCloseable {
    private final Configuration configuration;
    private final Listeners listeners;
    private final Wiring wiring;
    private final Map<String, Function<Object, Object>> baselines;
    private final Trainer trainer;
    private Layer storedSettings = Layer.EMPTY;

    RunExecution(Runner runner, Configuration configuration, boolean fromStart) {

        this.configuration = configuration;
        this.listeners = new Listeners(runner.listeners());
        this.baselines = runner.baselines();
        this.wiring = new Wiring(configuration.agentConfig(), configuration.environmentSpec()::model, runner.modules());
        try {
            // A log passes through the preprocessors again on a resume, so those that learn must start as they did.
            if (fromStart
                    || (configuration.run().data().namesLog()
                            && model().preprocessing().learns())) {
                configuration
                        .run()
                        .from()
                        .ifPresent(source -> listeners.notice(new StartingPolicy(source)
                                .putIn(model(), wiring.learning().learner())));
            }
            if (fromStart) {
                Prefill.apply(configuration.agentConfig(), wiring.learning());
            }
            this.trainer = new Trainer(
                    configuration,
                    wiring.learning(),
                    baselines,
                    listeners,
                    runner.interrupted(),
                    () -> changes().toEpisodes());
        } catch (Throwable e) {
            wiring.close(listeners::notice);
            throw e;
        }
    }

    /** Trains with no folder. {@link PersistentRun} trains in one. */
    Runner.Finished inMemory() {
        announce(Optional.empty());
        try {
            trainer.run(() -> {});
            return finished(finish(), Optional.empty());
        } catch (DivergenceException e) {
            throw diverged(e, "");
        }
    }

    Trainer.Outcome finish() {
        return trainer.finish();
    }

    Configuration configuration() {
        return configuration;
    }

    Trainer trainer() {
        return trainer;
    }

    Listeners listeners() {
        return listeners;
    }

    Model model() {
        return wiring.learning().model();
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
            trainer.close();
        } finally {
            wiring.close(listeners::notice);
        }
    }

    void announce(Optional<Path> folder) {
        NetworkBackend backend = model().backend();
        listeners.started(new Listener.Start(
                configuration.title(), backend.device(), folder, trainer.steps(), trainer.lastStep()));
        backend.notices().forEach(listeners::notice);
        Budget budget = configuration.run().budget(trainer.steps(), configuration.stepLimit());
        configuration
                .agentConfig()
                .algorithm()
                .make((provider, settings) ->
                        provider.obstacles(settings, wiring.learning().task(), budget))
                .forEach(listeners::notice);
    }

    DivergenceException diverged(DivergenceException cause, String kept) {
        return new DivergenceException("Learning diverged at step " + trainer.steps() + ": " + cause.getMessage()
                + ". A lower learning rate usually helps." + kept);
    }

    Runner.Finished finished(Trainer.Outcome outcome, Optional<Path> folder) {
        return new Runner.Finished(
                outcome,
                outcome.delivered().saved(configuration.agentConfig()),
                folder,
                Summary.of(configuration, wiring.learning(), outcome, folder));
    }
}
