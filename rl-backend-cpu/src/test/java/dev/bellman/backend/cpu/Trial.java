package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.LinkedHashMap;
import java.util.Map;

/** Seeded inputs for a graph, and the ways to run it that must agree. */
final class Trial {
    private final Rng random;
    private final Map<Node, Tensor> inputs = new LinkedHashMap<>();

    private final Map<Variable, Tensor> variables = new LinkedHashMap<>();

    Trial(long seed) {
        random = new Rng(seed);
    }

    Node given(Tensor value) {
        Node input = Node.input("x" + inputs.size(), value.type(), value.shape());
        inputs.put(input, value);
        return input;
    }

    Node floats(int... dims) {
        return floats(Shape.of(dims));
    }

    Node floats(Shape shape) {
        return given(uniform(shape));
    }

    Variable variable(Shape shape) {
        Variable variable = new Variable("v" + variables.size(), shape);
        variables.put(variable, uniform(shape));
        return variable;
    }

    Node bytes(int... dims) {
        Tensor tensor = Tensor.zeros(DataType.BYTE, Shape.of(dims));
        random.nextBytes(tensor.bytes());
        return given(tensor);
    }

    /** Bytes that have one background in every image, level or with a pattern, and so many random ones on it in each. */
    Tensor sparseBytes(Shape shape, int changes) {
        Tensor tensor = Tensor.zeros(DataType.BYTE, shape);
        int period = random.nextInt(1, 4);
        for (int i = 0; i < shape.size(); i++) {
            tensor.bytes()[i] = (byte) (200 - 70 * (i % tensor.rowSize() % period));
        }
        for (int i = 0; i < changes * shape.dim(0); i++) {
            tensor.bytes()[random.nextInt(shape.size())] = (byte) random.nextInt();
        }
        return tensor;
    }

    Tensor uniform(Shape shape) {
        Tensor tensor = Tensor.zeros(DataType.FLOAT, shape);
        for (int i = 0; i < shape.size(); i++) {
            tensor.floats()[i] = (float) random.nextDouble(-1, 1);
        }
        return tensor;
    }

    Routine compile(NetworkBackend backend, Graph graph) {
        Routine routine = backend.compile(graph);
        inputs.forEach(routine::bind);
        variables.forEach(backend::write);
        return routine;
    }

    /** The value after two runs, so that what the first leaves in the buffers shows. */
    float[] run(Node node, Kernels kernels, int threads) {
        try (NetworkBackend backend = new CpuBackend(kernels, threads)) {
            Routine routine = compile(backend, Graph.of(node));
            routine.run();
            routine.run();
            return routine.result(node).floats();
        }
    }

    /** Requires the reference's value, for sums of so many terms, and the same bits from other kernels and threads. */
    void check(Node node, int terms) {
        Routine reference = compile(new ReferenceBackend(), Graph.of(node));
        reference.run();
        float[] actual = run(node, Kernels.best(), 3);
        assertThat(actual).containsExactly(reference.result(node).floats(), within(1e-6f * (terms + 2)));
        assertThat(run(node, new ScalarKernels(), 1)).isEqualTo(actual);
    }
}
