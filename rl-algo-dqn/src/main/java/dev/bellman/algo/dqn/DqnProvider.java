package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.Discrete;
import dev.bellman.nn.Trunk;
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
        return task.actions() instanceof Discrete ? Optional.empty() : Optional.of("it needs discrete actions");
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
    public Algorithm create(DqnSettings settings, Task task) {
        return new Dqn(settings, task, new Trunk(task, settings.network()));
    }
}
