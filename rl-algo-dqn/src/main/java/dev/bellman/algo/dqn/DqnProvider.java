package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.Schedules;
import dev.bellman.nn.Trunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Provides {@code dqn}. */
public final class DqnProvider implements AlgorithmProvider<DqnSettings> {
    @Override
    public String id() {
        return "dqn";
    }

    @Override
    public String description() {
        return "Deep Q-network: learns action values from replayed experience";
    }

    @Override
    public Class<DqnSettings> settings() {
        return DqnSettings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        return QNetwork.misfit(task);
    }

    @Override
    public String recommend(Task task) {
        if (!Trunk.seesImages(task)) {
            return "";
        }
        return """
                algorithm:
                  batch_size: 32
                  dueling: false
                  loss: huber
                  offset_rate: 0
                  exploration_hold_steps: 1
                  epsilon: 1 to 0.02 over 50000 steps
                  target_every_steps: 2000
                  network.hidden: [512]
                  optimizer.learning_rate: 0.0001
                """;
    }

    @Override
    public String recommendForFineTuning(Task task) {
        return "algorithm.epsilon: 0.05\nalgorithm.optimizer.learning_rate: 0.0001";
    }

    @Override
    public String adapt(DqnSettings settings, Task task, Budget budget) {
        boolean late = settings.replay() && settings.warmupSteps() > budget.total() - budget.total() / 10;
        return Schedules.stretch(
                        OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                + (late ? "algorithm.warmup_steps: " + budget.total() / 10 : "");
    }

    @Override
    public List<String> obstacles(DqnSettings settings, Task task, Budget budget) {
        List<String> obstacles = new ArrayList<>();
        Schedules.obstacle(OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                .ifPresent(obstacles::add);
        if (settings.replay()
                && budget.total() / settings.trainEverySteps() <= settings.warmupSteps() / settings.trainEverySteps()) {
            obstacles.add("With algorithm.warmup_steps " + settings.warmupSteps() + " and algorithm.train_every_steps "
                    + settings.trainEverySteps() + ", nothing is learned in " + budget.total() + " steps.");
        }
        return obstacles;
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
    public Algorithm create(DqnSettings settings, Task task) {
        return new Dqn(settings, task);
    }
}
