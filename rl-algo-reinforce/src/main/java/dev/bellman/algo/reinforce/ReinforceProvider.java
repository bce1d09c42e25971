package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Task;
import dev.bellman.nn.Trunk;

/** Provides {@code reinforce} (Williams, 1992). */
public final class ReinforceProvider extends PolicyProvider<ReinforceSettings> {
    @Override
    public String id() {
        return "reinforce";
    }

    @Override
    public String description() {
        return "REINFORCE: follows the policy gradient of whole episodes";
    }

    @Override
    public Class<ReinforceSettings> settings() {
        return ReinforceSettings.class;
    }

    @Override
    public String recommend(Task task) {
        // It learns from finished parts of episodes, which on staggered copies would mix steps from before and after an
        // update.
        return "stagger: false\n"
                + (Trunk.seesImages(task)
                        ? ActorCritic.FOR_IMAGES + "algorithm.episodes_per_update: 4\nalgorithm.max_episode_steps: 2000"
                        : "");
    }
}
