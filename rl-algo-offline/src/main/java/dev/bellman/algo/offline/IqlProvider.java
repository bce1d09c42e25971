package dev.bellman.algo.offline;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;

/** Provides {@code iql} (Kostrikov et al., 2022). */
public final class IqlProvider extends OfflineProvider<IqlSettings> {
    private record Iql(IqlSettings settings, PolicyNetwork network) implements Algorithm {
        @Override
        public Learner learner(Resources resources) {
            return new IqlLearner(settings, network, resources);
        }

        @Override
        public PolicyHead policy(Node observations) {
            return network.policy(observations);
        }

        @Override
        public double discount() {
            return settings.gamma();
        }
    }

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
        return new Iql(settings, PolicyNetwork.of(task, settings.network(), settings.squash()));
    }
}
