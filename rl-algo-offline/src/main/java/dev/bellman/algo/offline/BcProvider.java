package dev.bellman.algo.offline;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;

/** Provides {@code bc} (Pomerleau, 1989). */
public final class BcProvider extends OfflineProvider<BcSettings> {
    private record Bc(BcSettings settings, PolicyNetwork network) implements Algorithm {
        @Override
        public Learner learner(Resources resources) {
            return new BcLearner(settings, network, resources);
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
        return "bc";
    }

    @Override
    public String description() {
        return "Behaviour cloning: learns to act as a log or a rule does";
    }

    @Override
    public Class<BcSettings> settings() {
        return BcSettings.class;
    }

    @Override
    public String recommend(Task task) {
        // Held-out episodes pick among clones with far less noise than a few episodes of play.
        return recommend(task, 100_000) + "eval.every_steps: 0\n";
    }

    @Override
    public Algorithm create(BcSettings settings, Task task) {
        return new Bc(settings, PolicyNetwork.of(task, settings.network(), settings.squash()));
    }
}
