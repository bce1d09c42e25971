package dev.bellman.core.game;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Task;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.store.Snapshot;
import java.util.Arrays;
import java.util.function.Supplier;

/** A copy of a policy that plays in games. It has a backend of its own, so it can act inside a step while the learner works. */
public final class FrozenPolicy implements Contestant, Stateful {
    private final Model model;
    private final Task task;
    private final ActionSelector selector;

    /** Closing it closes the model. */
    public FrozenPolicy(Model model) {
        this.model = model;
        task = model.agentConfig().task().withCopies(1);
        selector = new ActionSelector(model, 1);
    }

    /** A policy of the same kind as {@code like}, with these weights. */
    public static FrozenPolicy of(Model like, Snapshot weights, boolean samples) {
        return new FrozenPolicy(new SavedPolicy(like.agentConfig(), weights, samples).load(like.algorithm(), 1));
    }

    /** A copy of the policy that {@code model} holds, acting as it does. */
    public static FrozenPolicy copyOf(Model model) {
        return of(model, Snapshot.of(model), model.samples());
    }

    @Override
    public Seat join(Game<Object, Object> game) {
        return new Seat(game);
    }

    /** Its state is the weights. */
    @Override
    public void sync(State state) {
        model.sync(state);
    }

    @Override
    public void close() {
        model.close();
    }

    /** One agent's stream of decisions. Its state is what the preprocessors and a recurrent network remember of them. */
    public final class Seat implements Opponent<Object>, Stateful {
        private final Game<Object, Object> game;
        private final Collector collector;
        private final float[] memory = new float[selector.memory().length];
        private boolean begun;

        private Seat(Game<Object, Object> game) {
            this.game = game;
            collector = new Collector(model.agentConfig().spaces(), model.preprocessing(), task, Integer.MAX_VALUE);
        }

        @Override
        public Object act(int agent, Rng random) {
            return decide(agent, () -> {
                selector.act(collector.transitions(), collector, _ -> true, new Rng[] {random});
                collector.send(0);
                return collector.steps().action(0);
            });
        }

        /** In the place of {@link #act}: how likely each discrete action is. */
        public double[] probabilities(int agent) {
            return decide(agent, () -> selector.probabilities(collector.transitions())[0]);
        }

        @Override
        public void left(int agent) {
            begun = false;
        }

        @Override
        public void sync(State state) {
            begun = state.sync("begun", begun);
            if (begun) {
                state.sync("memory", memory);
                collector.sync(state);
            }
        }

        private <T> T decide(int agent, Supplier<T> decision) {
            AgentViews.write(game, agent, true, collector.steps(), 0);
            if (begun) {
                collector.record(0);
            } else {
                collector.begin(0);
                Arrays.fill(memory, 0);
                begun = true;
            }
            collector.advance();
            synchronized (FrozenPolicy.this) {
                System.arraycopy(memory, 0, selector.memory(), 0, memory.length);
                T result = decision.get();
                System.arraycopy(selector.memory(), 0, memory, 0, memory.length);
                return result;
            }
        }
    }
}
