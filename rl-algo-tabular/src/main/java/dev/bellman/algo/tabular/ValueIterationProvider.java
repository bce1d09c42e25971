package dev.bellman.algo.tabular;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import java.util.Optional;

/** Offers {@code value-iteration}. */
public final class ValueIterationProvider implements AlgorithmProvider<ValueIterationSettings> {
    @Override
    public String id() {
        return "value-iteration";
    }

    @Override
    public String description() {
        return "Plan the optimal policy from a known transition model";
    }

    @Override
    public Class<ValueIterationSettings> settings() {
        return ValueIterationSettings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        return task.modelled() ? TableAlgorithm.misfit(task) : Optional.of("it needs a transition model");
    }

    @Override
    public Algorithm create(ValueIterationSettings settings, Task task) {
        return new TableAlgorithm(
                task, settings.gamma(), (table, resources) -> new ValueIteration(settings, resources.model(), table));
    }
}
