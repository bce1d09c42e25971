package dev.bellman.backend.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrozenModelTest {
    private final Exporter exporter = new OnnxBackendProvider();
    private final ReferenceBackend reference = new ReferenceBackend();
    private final Rng random = new Rng(1);

    /** Its extents are multiples of 2, 3, 5 and 7, none of which may be taken for the batch. */
    private static Node network(Node frames) {
        int rows = frames.dim(0);
        Node images = frames.transpose(0, 2, 3, 1).toFloat(1.0 / 255);
        Convolution geometry = new Convolution(images.shape(), Shape.of(3, 3, 2, 3), 2, 2, 1, 1);
        Node features = Node.of(new Op.Conv(geometry, Activation.RELU), images, weights(3, 3, 2, 3), weights(3));
        Node pixels = features.reshape(rows * 12, 3).matMul(weights(3, 1)).reshape(rows, 12);
        Node normalized = Node.of(
                new Op.LayerNorm(Activation.TANH),
                pixels,
                weights(12),
                weights(1, 12).reshape(12));
        return normalized.concat(weights(2).repeatRows(rows)).logSoftmax();
    }

    private static Node weights(int... dims) {
        return new Variable(Arrays.toString(dims), Shape.of(dims)).read();
    }

    private static Node frames(int rows) {
        return Node.input("frames", DataType.BYTE, Shape.of(rows, 2, 5, 7));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 11, 30})
    void oneFileTakesBatchesOfAnySize(int rows) {
        Node frames = frames(rows);
        Node scores = network(frames);
        Graph.of(scores)
                .variables()
                .forEach(variable -> Arrays.setAll(reference.values(variable), _ -> random.nextDouble(-1, 1)));
        byte[] model = exporter.export(
                batch -> {
                    Node stated = frames(batch);
                    return new Exporter.Ports(List.of(stated), new TreeMap<>(Map.of("scores", network(stated))));
                },
                reference::read,
                Map.of());
        Tensor input = Tensor.zeros(DataType.BYTE, frames.shape());
        random.nextBytes(input.bytes());
        Tensor output = Tensor.zeros(DataType.FLOAT, scores.shape());

        exporter.run(model, Map.of("frames", input), Map.of("scores", output));

        assertThat(ReferenceBackend.doubles(output))
                .containsExactly(
                        reference.evaluate(scores, Map.of(frames, ReferenceBackend.doubles(input))), within(1e-5));
    }
}
