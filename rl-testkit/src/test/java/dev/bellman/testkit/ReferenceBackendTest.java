package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The reference keeps the contract, and gives values that were worked out without it. */
class ReferenceBackendTest extends BackendContract {
    private final ReferenceBackend backend = new ReferenceBackend();
    private final Node matrix = constant(Shape.of(2, 3), 1, 2, 3, 6, 5, 4);

    @Override
    protected NetworkBackend create() {
        return new ReferenceBackend();
    }

    @Test
    void movesElements() {
        Node indexes = Node.constant(Tensor.ofInts(Shape.of(2), 1, 0));
        assertThat(value(matrix.transpose(1, 0))).containsExactly(1, 6, 2, 5, 3, 4);
        assertThat(value(matrix.reshape(1, 2, 3).transpose(2, 0, 1))).containsExactly(1, 6, 2, 5, 3, 4);
        assertThat(value(matrix.slice(2, 3).concat(matrix.slice(0, 2)))).containsExactly(3, 1, 2, 4, 6, 5);
        assertThat(value(matrix.rows(indexes))).containsExactly(6, 5, 4, 1, 2, 3);
        assertThat(value(matrix.pick(indexes))).containsExactly(2, 6);
        assertThat(value(indexes.toFloat(2).repeatColumns(2))).containsExactly(2, 2, 0, 0);
        assertThat(value(indexes.toFloat(2).repeatRows(2))).containsExactly(2, 0, 2, 0);
    }

    @Test
    void reducesAndMultiplies() {
        assertThat(value(matrix.sum(0))).containsExactly(7, 7, 7);
        assertThat(value(matrix.sum(1))).containsExactly(6, 15);
        assertThat(value(matrix.rowMax())).containsExactly(3, 6);
        assertThat(value(matrix.argMax())).containsExactly(2, 0);
        assertThat(value(Node.of(new Op.MatMul(false, true), matrix, matrix))).containsExactly(14, 28, 28, 77);
        assertThat(value(Node.of(new Op.MatMul(true, false), matrix.slice(0, 1), matrix)))
                .containsExactly(37, 32, 27);
    }

    @Test
    void convolvesWithStrideAndPadding() {
        Node image = matrix.reshape(1, 2, 3, 1);
        Node weights = constant(Shape.of(2, 2, 1, 1), 1, 10, 100, 1000);
        Node gradient = constant(Shape.of(1, 1, 2, 1), 1, 2);
        Convolution geometry = new Convolution(image.shape(), weights.shape(), 1, 2, 0, 1);
        assertThat(value(Node.of(new Op.Conv(geometry, Activation.RELU), image, weights, constant(Shape.of(1), -5000))))
                .containsExactly(1010, 0);
        assertThat(value(Node.of(new Op.ConvImageGradient(geometry), weights, gradient)))
                .containsExactly(10, 2, 20, 1000, 200, 2000);
        assertThat(value(Node.of(new Op.ConvWeightGradient(geometry), image, gradient)))
                .containsExactly(4, 7, 10, 14);
    }

    @Test
    void keepsDoublePrecision() {
        Variable variable = new Variable("x", Shape.SCALAR);
        backend.values(variable)[0] = 1 + 1e-12;
        assertThat(value(variable.read().log())[0]).isCloseTo(1e-12, within(1e-15));
    }

    private double[] value(Node node) {
        return backend.evaluate(node, Map.of());
    }

    private static Node constant(Shape shape, float... values) {
        return Node.constant(Tensor.ofFloats(shape, values));
    }
}
