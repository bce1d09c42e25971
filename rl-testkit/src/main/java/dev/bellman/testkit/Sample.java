package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Seeded values for the inputs and variables of one graph, on which a backend is compared with the reference. */
final class Sample {
    private static final double TOLERANCE = 2e-5;

    private final Rng random = new Rng(1);
    private final Map<Node, Tensor> inputs = new LinkedHashMap<>();
    private final Map<Variable, Tensor> variables = new LinkedHashMap<>();

    Node given(Tensor value) {
        Node input = Node.input("input" + inputs.size(), value.type(), value.shape());
        inputs.put(input, value);
        return input;
    }

    Node row(float... values) {
        return given(Tensor.ofFloats(Shape.of(1, values.length), values));
    }

    Node scalar(double value) {
        return given(Tensor.scalar(value));
    }

    Node floats(int... dims) {
        return floats(Shape.of(dims));
    }

    Node floats(Shape shape) {
        return given(uniform(-2, 2, shape));
    }

    Node positive(int... dims) {
        return given(uniform(0.1, 3, Shape.of(dims)));
    }

    Node ints(int bound, int... dims) {
        Tensor tensor = Tensor.zeros(DataType.INT, Shape.of(dims));
        Arrays.setAll(tensor.ints(), _ -> random.nextInt(bound));
        return given(tensor);
    }

    Node bytes(int... dims) {
        Tensor tensor = Tensor.zeros(DataType.BYTE, Shape.of(dims));
        random.nextBytes(tensor.bytes());
        return given(tensor);
    }

    Variable variable(double low, double high, Shape shape) {
        Variable variable = new Variable("sample/" + variables.size(), shape);
        variables.put(variable, uniform(low, high, shape));
        return variable;
    }

    /** Runs the graph three times, so that what one run leaves behind shows in the next. */
    void compare(NetworkBackend backend, Graph graph) {
        ReferenceBackend reference = new ReferenceBackend();
        Routine expected = prepare(reference, graph);
        Routine actual = prepare(backend, graph);
        for (int run = 1; run <= 3; run++) {
            expected.run();
            actual.run();
            for (Node output : graph.outputs()) {
                String name =
                        "Output " + graph.outputs().indexOf(output) + ", " + output.op() + " of " + output.operands();
                requireClose(name + ", in run " + run, actual.result(output), expected.result(output));
            }
            for (Variable variable : graph.variables()) {
                requireClose(variable + " after run " + run, backend.read(variable), reference.read(variable));
            }
        }
    }

    private Routine prepare(NetworkBackend backend, Graph graph) {
        variables.forEach(backend::write);
        Routine routine = backend.compile(graph);
        inputs.forEach((input, value) -> routine.bind(input, value.copy()));
        return routine;
    }

    private Tensor uniform(double low, double high, Shape shape) {
        float[] values = new float[shape.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextDouble(low, high);
        }
        return Tensor.ofFloats(shape, values);
    }

    private static void requireClose(String name, Tensor actual, Tensor expected) {
        assertThat(actual).as(name).hasToString(expected.toString());
        // A sum that cancels is as uncertain as its terms, for which the tensor's typical element stands in.
        double[] wanted = ReferenceBackend.doubles(expected);
        double typical = Arrays.stream(wanted)
                .map(Math::abs)
                .filter(x -> x < 1e20)
                .average()
                .orElse(0);
        double tolerance = expected.type() == DataType.FLOAT ? TOLERANCE : 0;
        for (int i = 0; i < wanted.length; i++) {
            boolean close = Double.isFinite(wanted[i])
                    ? Math.abs(actual.get(i) - wanted[i]) <= tolerance * (Math.abs(wanted[i]) + typical)
                    : Double.compare(actual.get(i), wanted[i]) == 0;
            if (!close) {
                fail(name + ": element " + i + " is " + actual.get(i) + ", and should be " + wanted[i]);
            }
        }
    }
}
