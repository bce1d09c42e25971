package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.RecurrentDefaults;
import java.util.List;

/** What the providers of the three methods share. */
abstract class PolicyProvider<S extends Record & PolicySettings> implements AlgorithmProvider<S> {
    @Override
    public boolean takesRecordActions() {
        return true;
    }

    @Override
    public String recommendForFineTuning(Task task) {
        return CriticWarmup.FINE_TUNING;
    }

    @Override
    public String adapt(S settings, Task task, Budget budget) {
        return (RecurrentDefaults.suit(settings.network(), task) ? forRecurrent(settings) : "")
                + Pacing.adapt(settings, task, budget);
    }

    @Override
    public List<String> obstacles(S settings, Task task, Budget budget) {
        return Pacing.obstacles(settings, task, budget);
    }

    @Override
    public boolean takesStreams() {
        return true;
    }

    @Override
    public boolean takesElapsedTime() {
        return true;
    }

    @Override
    public Algorithm create(S settings, Task task) {
        return new ActorCritic(settings, task);
    }

    /** With a shared trunk, what the value must remember is there for the policy too. */
    private static String forRecurrent(PolicySettings settings) {
        return "algorithm.shared_trunk: true\n"
                + (settings instanceof PpoSettings ppo
                        ? RecurrentDefaults.layersAndRate(ppo.network(), ppo.optimizer(), 0.002)
                                + "algorithm.batch_size: "
                                + Math.max(ppo.batchSize(), 4 * ppo.network().sequenceSteps()) + "\n"
                        : RecurrentDefaults.layersAndRate(settings.network(), settings.optimizer(), 0.003));
    }
}
