package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One action from 10 to 30, whose normal distribution has the mean 0.5 and the deviation 0.8. */
class SquashedGaussianTest {
    private static final Box BOX = Box.of(10, 30, 1);
    private static final int POINTS = 20_000;

    @Test
    void theDensityIntegratesToOneAndToTheEntropy() {
        float[] grid = new float[POINTS];
        for (int i = 0; i < POINTS; i++) {
            grid[i] = 10 + 20 * (i + 0.5f) / POINTS;
        }
        double[] logs = values(Distribution.of(head(POINTS, 0.5), BOX)
                .logProbability(Node.constant(Tensor.ofFloats(Shape.of(POINTS, 1), grid))));

        assertThat(Arrays.stream(logs).map(Math::exp).sum() * 20 / POINTS).isCloseTo(1, within(1e-4));
        assertThat(Arrays.stream(logs).map(log -> -log * Math.exp(log)).sum() * 20 / POINTS)
                .isCloseTo(values(Distribution.of(head(1, 0.5), BOX).entropy())[0], within(0.005));
    }

    @Test
    void theHostAgreesWithTheGraph() {
        Distribution distribution = loaded(head(1, 0.5));
        Tensor action = BOX.batch(1);
        Rng random = new Rng(1);
        for (int i = 0; i < 20; i++) {
            distribution.sample(0, null, random, action);
            assertThat((double) distribution.logProbability(0, action))
                    .isCloseTo(values(distribution.logProbability(Node.constant(action)))[0], within(1e-3));
        }
        distribution.mode(0, null, action);
        assertThat(action.get(0)).isCloseTo(20 + 10 * Math.tanh(0.5), within(1e-5));
        assertThat(values(distribution.exported().get("action"))[0]).isCloseTo(action.get(0), within(1e-5));
    }

    @Test
    void aSaturatedActionLiesOnItsBoundWithAFiniteLogProbability() {
        Distribution distribution = loaded(head(1, 100));
        Tensor action = BOX.batch(1);
        distribution.sample(0, null, new Rng(1), action);

        assertThat(action.get(0)).isEqualTo(30);
        assertThat(distribution.logProbability(0, action)).isFinite();
        assertThat(values(SoftLearning.logTanhSlope(Node.scalar(-100)))[0]).isCloseTo(Math.log(4) - 200, within(1e-4));
    }

    @Test
    void anExportedActionIsInItsBoxWhereTheNetworkGivesNaN() {
        assertThat(values(Distribution.of(head(1, Double.NaN), BOX).exported().get("action"))[0])
                .isBetween(10.0, 30.0);
    }

    private static PolicyHead head(int rows, double mean) {
        Node means = Node.scalar(mean).broadcast(Shape.of(rows, 1));
        return new PolicyHead.Squashed(means, means.filled(0.8));
    }

    private static Distribution loaded(PolicyHead head) {
        Routine routine = new ReferenceBackend().compile(new Graph(head.outputs(), List.of()));
        routine.run();
        Distribution distribution = Distribution.of(head, BOX);
        distribution.load(routine);
        return distribution;
    }

    private static double[] values(Node node) {
        return new ReferenceBackend().evaluate(node, Map.of());
    }
}
