package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.nn.Forward;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import org.junit.jupiter.api.Test;

/**
 * Episodes of two steps. The first pays 100. The second pays 100 times an exponential draw for action 0, and 100 times a uniform
 * one for action 1, so every quantile of every return is known.
 */
class QuantilesTest {
    private static final Task TASK = Task.of(new Discrete(2), new Discrete(2));
    private static final int QUANTILES = 8;
    private static final int STEPS = 8000;
    private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

    @Test
    void matchTheDistributionOfReturns() {
        Dqn dqn = (Dqn) new DqnProvider().create(Settings.of(DqnSettings.class, """
                quantiles: 8
                gamma: 0.5
                epsilon: 1
                exploration_hold_steps: 1
                return_steps: 1
                network.hidden: [16]
                optimizer.learning_rate: 0.01 to 0 over 8000 steps
                """), TASK);
        try (TestResources resources = new TestResources(TASK, new ReferenceBackend(), 1)) {
            train((Agent) dqn.learner(resources));

            Tensor states = Tensor.ofInts(Shape.of(2), 0, 1);
            float[] learned = new Forward(
                            resources.backend(),
                            TASK.observations().input("states", 2),
                            raw -> dqn.network()
                                    .outputs(
                                            new Parameters(QNetwork.ONLINE),
                                            dqn.network().trunk().encode(raw)))
                    .apply(states)
                    .floats();
            float unit = resources.variables().get("rewards/unit")[0];
            for (int i = 0; i < QUANTILES; i++) {
                double level = (i + 0.5) / QUANTILES;
                double exponential = -100 * Math.log(1 - level);
                double[] known = {100 + exponential / 2, 100 + exponential / 2, exponential, 100 * level};
                for (int pair = 0; pair < known.length; pair++) {

                    assertThat((double) learned[pair * QUANTILES + i] * unit)
                            .as("state %d, action %d, level %s", pair / 2, pair % 2, level)
                            .isCloseTo(known[pair], within(1.5 + known[pair] / 40));
                }
            }
        }
    }

    private static void train(Agent agent) {
        Transitions step = Transitions.allocate(TASK);
        // Evenly spread draws, so that a small memory holds the true distribution.
        double[] draws = new double[4];
        for (int i = 0; i < STEPS; i++) {
            step.observations().ints()[0] = i % 2;
            agent.act(step.observations(), null, step.actions());
            agent.learn();
            int pair = i % 2 * 2 + step.actions().ints()[0];
            double draw = (draws[pair] + GOLDEN_RATIO) % 1;
            draws[pair] = draw;
            double last = step.actions().ints()[0] == 0 ? -Math.log(1 - draw) : draw;
            step.rewards()[0] = (float) (100 * (i % 2 == 0 ? 1 : last));
            step.nextObservations().ints()[0] = 1;
            step.terminated()[0] = i % 2 == 1;
            agent.observe(step);
        }
    }
}
