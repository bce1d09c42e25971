package dev.bellman.algo.sac;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.api.plugin.Preset;
import dev.bellman.api.space.Box;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.Schedules;
import dev.bellman.nn.Trunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Provides {@code sac}. */
public final class SacProvider implements AlgorithmProvider<SacSettings> {
    private static final int MANY_ACTIONS = 3;

    @Override
    public String id() {
        return "sac";
    }

    @Override
    public String description() {
        return "Soft actor-critic: learns continuous actions from replayed experience, in few steps";
    }

    @Override
    public Class<SacSettings> settings() {
        return SacSettings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        if (!(task.actions() instanceof Box box)) {
            return Optional.of("it needs continuous actions");
        }
        return ActionScale.isBounded(box) ? Optional.empty() : Optional.of("it needs two bounds on every action");
    }

    @Override
    public String recommend(Task task) {
        if (!Trunk.seesImages(task)) {
            // With more actions to coordinate, a small network that starts early settles on the first way that works.
            return task.actions().shape().size() < MANY_ACTIONS ? "" : """
                    algorithm:
                      warmup_steps: 5000
                      target_mix: 0.01
                      network.hidden: [128, 128]
                      optimizer.learning_rate: 0.001
                    """;
        }
        return """
                algorithm:
                  batch_size: 32
                  train_every_steps: 4
                  network.hidden: [256, 256]
                  optimizer.learning_rate: 0.0003
                """;
    }

    @Override
    public String recommendForFineTuning(Task task) {
        return SacSettings.FINE_TUNING;
    }

    @Override
    public List<Preset> presets() {
        // Hiraoka et al. (2022).
        return List.of(new Preset("droq", id(), """
                algorithm:
                  updates_per_round: 20
                  policy_every_updates: 20
                  target_mix: 0.005
                  policy_value: mean
                  critic_layer_norm: true
                  critic_dropout: 0.01
                """));
    }

    @Override
    public String adapt(SacSettings settings, Task task, Budget budget) {
        boolean late = settings.warmupSteps() > budget.total() / 2;
        return Schedules.stretch(
                        OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                + (settings.criticWarmupSteps() > budget.total() / 2
                        ? "algorithm.critic_warmup_steps: " + budget.total() / 2 + "\n"
                        : "")
                + (late ? "algorithm.warmup_steps: " + budget.total() / 10 : "");
    }

    @Override
    public List<String> obstacles(SacSettings settings, Task task, Budget budget) {
        List<String> obstacles = new ArrayList<>();
        Schedules.obstacle(OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                .ifPresent(obstacles::add);
        long rounds = budget.total() / settings.trainEverySteps() - settings.warmupSteps() / settings.trainEverySteps();
        if (rounds < Math.ceilDiv(settings.policyEveryUpdates(), settings.updatesPerRound())) {
            obstacles.add("With algorithm.warmup_steps " + settings.warmupSteps() + ", algorithm.train_every_steps "
                    + settings.trainEverySteps() + " and algorithm.policy_every_updates "
                    + settings.policyEveryUpdates()
                    + ", the policy learns nothing in " + budget.total() + " steps.");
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
    public Algorithm create(SacSettings settings, Task task) {
        return new Sac(settings, task, new Trunk(task, settings.network()));
    }
}
