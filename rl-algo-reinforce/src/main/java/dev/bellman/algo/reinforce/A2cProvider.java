package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Task;
import dev.bellman.nn.Trunk;

/** Provides {@code a2c}, the synchronous form of the advantage actor-critic (Mnih et al., 2016). */
public final class A2cProvider extends PolicyProvider<A2cSettings> {
    @Override
    public String id() {
        return "a2c";
    }

    @Override
    public String description() {
        return "Advantage actor-critic: one policy-gradient step for each short rollout";
    }

    @Override
    public Class<A2cSettings> settings() {
        return A2cSettings.class;
    }

    @Override
    public String recommend(Task task) {
        return "copies: 8\n"
                + (Trunk.seesImages(task)
                        ? ActorCritic.FOR_IMAGES + "algorithm.rollout_steps: 5\nalgorithm.gae_lambda: 0.95\n"
                        : "");
    }
}
