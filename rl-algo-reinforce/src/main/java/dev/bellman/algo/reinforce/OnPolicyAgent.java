package dev.bellman.algo.reinforce;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Optimizer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the agents share: an actor that collects steps, and an optimizer that learns from them. */
abstract sealed class OnPolicyAgent implements Agent permits EpisodeAgent, RolloutAgent {
    final Actor actor;

    OnPolicyAgent(ActorCritic algorithm, Resources resources) {
        actor = new Actor(algorithm, resources);
    }

    abstract Optimizer optimizer();

    @Override
    public final void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        actor.act(observations, masks, actions);
    }

    @Override
    public final long updates() {
        return optimizer().steps();
    }

    @Override
    public final Map<String, Double> metrics() {
        Map<String, Double> metrics = optimizer().metrics();
        if (updates() > 0) {
            metrics.put("train/explained_variance", actor.explainedVariance());
        }
        return metrics;
    }

    @Override
    public final void publish() {
        optimizer().requireFinite();
    }

    @Override
    public void sync(State state) {
        state.sync("actor", actor);
        state.sync("optimizer", optimizer());
    }
}
