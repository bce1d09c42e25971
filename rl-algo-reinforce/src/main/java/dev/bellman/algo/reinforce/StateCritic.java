package dev.bellman.algo.reinforce;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Forward;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.Normalizer;

/** The value network of a game that gives its whole state, as in MAPPO (Yu et al., 2022). It has layers of its own, and no memory. */
final class StateCritic implements Stateful {
    private final NetworkBackend backend;
    private final Normalizer normalizer;
    private final Forward forward;

    /** Also gives the network its first weights. */
    StateCritic(ActorCritic algorithm, Resources resources) {
        Box space = algorithm.task().criticState().orElseThrow();
        Parameters parameters = new Parameters("agent");
        backend = resources.backend();
        normalizer = new Normalizer(space.shape().size());
        forward = new Forward(
                backend,
                space.input(Columns.CRITIC_STATES, algorithm.task().copies()),
                states -> values(algorithm, parameters, states));
        parameters.initialize(backend, resources.random("critic_weights"));
        refresh();
    }

    /** States the values, {@code [batch]}. */
    static Node values(ActorCritic algorithm, Parameters agent, Node states) {
        NetworkSettings network = algorithm.settings().network();
        Parameters value = agent.child("value");
        Node x = states.flatten();
        x = Normalizer.standardize(
                x,
                statistic("mean", x.dim(1)).read(),
                statistic("scale", x.dim(1)).read(),
                network.tails());
        for (int i = 0; i < network.hidden().size(); i++) {
            x = algorithm
                    .trunk()
                    .layers(Math.sqrt(2))
                    .dense(value.child("dense" + i), x, network.hidden().get(i), network.activation());
        }
        return algorithm.valueHead(value, x);
    }

    /** Counts the states of a round's steps, and returns the network's output for each row. */
    float[] observe(Transitions step) {
        Tensor states = step.columns().tensor(Columns.CRITIC_STATES);
        for (int row = 0; row < step.size(); row++) {
            if (!step.isIdle(row)) {
                normalizer.add(states.floats(), row * states.rowSize(), step.size());
            }
        }
        return forward.apply(states).floats();
    }

    /** The outputs where the steps led. */
    float[] next(Transitions step) {
        return forward.apply(step.columns().tensor(Columns.NEXT_CRITIC_STATES)).floats();
    }

    /** Lets the network see the statistics of the states. */
    void refresh() {
        normalizer.refresh();
        backend.write(statistic("mean", normalizer.means().shape().size()), normalizer.means());
        backend.write(statistic("scale", normalizer.means().shape().size()), normalizer.scales());
    }

    @Override
    public void sync(State state) {
        normalizer.sync(state);
    }

    private static Variable statistic(String name, int size) {
        return new Variable(Columns.CRITIC_STATES + "/" + name, Shape.of(size));
    }
}
