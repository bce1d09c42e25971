package dev.bellman.core.loop;

import dev.bellman.api.Rng;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.game.Contestant;
import dev.bellman.core.game.FrozenPolicy;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.policy.Model;

/** Plays with the policy that a model holds. */
record PolicyPlayer(Model model, ActionSelector selector) implements Player {
    PolicyPlayer(Model model, int rows) {
        this(model, new ActionSelector(model, rows));
    }

    @Override
    public void act(Collector collector, Rng[] randoms) {
        selector.act(collector, randoms);
    }

    @Override
    public Contestant teammates() {
        return FrozenPolicy.copyOf(model);
    }
}
