package dev.bellman.core.run;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.Evaluator;
import dev.bellman.core.loop.StepListener;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.PolicyTable;
import dev.bellman.store.Playback;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Shows the policy that a model holds, in a run's environment. */
record PolicyPlayback(Configuration configuration, Model model) implements Playback {
    @Override
    public <T> T inspect(Function<Environment<?, ?>, T> job) {
        return configuration.evaluated().environments().use(job);
    }

    @Override
    public void play(Viewer viewer) {
        AtomicBoolean enough = new AtomicBoolean();
        StepListener listener = new StepListener() {
            @Override
            public void started(int episode, Environment<?, ?> environment, StepBatch step) {
                enough.set(!viewer.see(environment, false));
            }

            @Override
            public void stepped(Environment<?, ?> environment, StepBatch step) {
                enough.set(!viewer.see(environment, step.terminated()[0] || step.truncated()[0]));
            }
        };
        try {
            Evaluator.watched(configuration, model, listener, enough::get)
                    .evaluate(1, Evaluator.freshSeed(configuration.run().seed()));
        } catch (RunInterruptedException _) {
            // The viewer has seen enough before the episode ended.
        }
    }

    @Override
    public Optional<double[]> probabilities(TransitionModel dynamics) {
        return PolicyTable.of(model, dynamics).map(PolicyTable::probabilities);
    }

    @Override
    public double discount() {
        return model.algorithm().discount();
    }
}
