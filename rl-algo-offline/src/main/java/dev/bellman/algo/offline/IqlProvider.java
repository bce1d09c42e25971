package dev.bellman.algo.offline;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;

/** Provides {@code iql} (Kostrikov et al., 2022). */
public final class IqlProvider extends OfflineProvider<IqlSettings> {

    @Override
    public String id() {
        return "iql";
    }

    @Override
    public String description() {
        return "Implicit Q-learning: improves on a log, with no action that the log lacks";
    }

    @Override
    public Class<IqlSettings> settings() {
        return IqlSettings.class;
    }

    @Override
    public String recommend(Task task) {
        return recommend(task, 30_000);
    }

    @Override
    public Algorithm create(IqlSettings settings, Task task) {
        PolicyNetwork network = PolicyNetwork.of(task, settings.network(), settings.squash());
        return new OfflineAlgorithm(
                network, settings.gamma(), resources -> new IqlLearner(settings, network, resources));
    }
}
