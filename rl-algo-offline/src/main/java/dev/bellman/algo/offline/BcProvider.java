package dev.bellman.algo.offline;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;

/** Provides {@code bc} (Pomerleau, 1989). */
public final class BcProvider extends OfflineProvider<BcSettings> {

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
        PolicyNetwork network = PolicyNetwork.of(task, settings.network(), settings.squash());
        return new OfflineAlgorithm(
                network, settings.gamma(), resources -> new BcLearner(settings, network, resources));
    }
}
