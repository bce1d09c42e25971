package dev.bellman.algo.offline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import org.junit.jupiter.api.Test;

class IqlRulesTest {
    private final Node errors = Node.constant(Tensor.ofFloats(Shape.of(3), -2, 0.5f, 3));

    @Test
    void anExpectileWeighsTargetsAboveThePredictionMore() {
        assertThat(evaluate(IqlLearner.expectileLoss(errors, 0.8)))
                .containsExactly(new float[] {0.8f, 0.2f, 7.2f}, within(1e-5f));
    }

    @Test
    void weightsGrowWithTheAdvantageUpToTheirLimit() {
        assertThat(evaluate(IqlLearner.advantageWeights(errors, 2, 100)))
                .containsExactly(new float[] {0.0183f, 2.7183f, 100}, within(1e-3f));
    }

    private static float[] evaluate(Node node) {
        try (NetworkBackend backend = new ReferenceBackend()) {
            Routine routine = backend.compile(Graph.of(node));
            routine.run();
            return routine.result(node).floats();
        }
    }
}
