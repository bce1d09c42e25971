package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import java.util.List;

/** What the providers of the three methods share. */
abstract class PolicyProvider<S extends Record & PolicySettings> implements AlgorithmProvider<S> {
    @Override
    public boolean takesRecordActions() {
        return true;
    }

    @Override
    public String adapt(S settings, Task task, Budget budget) {
        return Pacing.adapt(settings, task, budget);
    }

    @Override
    public List<String> obstacles(S settings, Task task, Budget budget) {
        return Pacing.obstacles(settings, task, budget);
    }

    @Override
    public Algorithm create(S settings, Task task) {
        return new ActorCritic(settings, task);
    }
}
