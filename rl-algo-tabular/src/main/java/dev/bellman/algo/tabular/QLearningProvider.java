package dev.bellman.algo.tabular;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.Discrete;
import java.util.List;
import java.util.Optional;

/** Offers {@code q-learning}. */
public final class QLearningProvider implements AlgorithmProvider<QLearningSettings> {
    @Override
    public String id() {
        return "q-learning";
    }

    @Override
    public String description() {
        return "Learn a table of action values, for few states";
    }

    @Override
    public Class<QLearningSettings> settings() {
        return QLearningSettings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        return TableAlgorithm.misfit(task);
    }

    /** A budget in proportion to the table, within what takes a minute or so. */
    @Override
    public String recommend(Task task) {
        long entries = task.observations() instanceof Discrete(int states) ? (long) states * task.actionCount() : 0;
        long budget = Math.clamp(20_000 * entries, 5_000_000, 200_000_000);
        return "{copies: 1, budget_steps: " + budget + ", eval.every_steps: " + budget / 20 + "}";
    }

    @Override
    public List<String> obstacles(QLearningSettings settings, Task task, Budget budget) {
        return settings.learningRate() == 0
                ? List.of("algorithm.learning_rate is 0, so nothing is learned.")
                : List.of();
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
    public Algorithm create(QLearningSettings settings, Task task) {
        return new TableAlgorithm(
                task,
                settings.gamma(),
                (table, resources) -> new QLearning(settings, table, resources.random("exploration")));
    }
}
