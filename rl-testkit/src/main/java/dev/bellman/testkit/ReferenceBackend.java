package dev.bellman.testkit;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A slow backend that computes, and keeps its variables, in double precision. Other backends are compared with it, and
 * {@link #values} and {@link #evaluate} are exact enough to check gradients by finite differences.
 */
public final class ReferenceBackend implements NetworkBackend {
    private final Map<String, Variable> byName = new TreeMap<>();
    private final Map<Variable, double[]> store = new HashMap<>();

    /** The elements of a tensor of any type. */
    public static double[] doubles(Tensor tensor) {
        return IntStream.range(0, tensor.shape().size())
                .mapToDouble(tensor::get)
                .toArray();
    }

    /** The variable's own elements, unrounded. Changing them changes the variable. */
    public double[] values(Variable variable) {
        Variable known = byName.computeIfAbsent(variable.name(), _ -> variable);
        if (!known.equals(variable)) {
            throw new IllegalArgumentException(
                    variable.name() + " has the shape " + known.shape() + ", not " + variable.shape());
        }
        return store.computeIfAbsent(variable, _ -> new double[variable.shape().size()]);
    }

    /** The unrounded value of {@code node}, given the elements of each input that it needs. */
    public double[] evaluate(Node node, Map<Node, double[]> inputs) {
        return new Interpreter(this::values, inputs).value(node).clone();
    }

    @Override
    public Routine compile(Graph graph) {
        graph.variables().forEach(this::values);
        return new Interpreted(graph);
    }

    @Override
    public Tensor read(Variable variable) {
        return rounded(DataType.FLOAT, variable.shape(), values(variable));
    }

    @Override
    public void write(Variable variable, Tensor value) {
        requireFit(value, DataType.FLOAT, variable.shape());
        set(variable, doubles(value));
    }

    @Override
    public List<Variable> variables() {
        return List.copyOf(byName.values());
    }

    @Override
    public String device() {
        return "reference (float64)";
    }

    @Override
    public void close() {}

    private void set(Variable variable, double[] values) {
        System.arraycopy(values, 0, values(variable), 0, values.length);
    }

    private static void requireFit(Tensor tensor, DataType type, Shape shape) {
        if (tensor.type() != type || !tensor.shape().equals(shape)) {
            throw new IllegalArgumentException("Expected " + type + shape + ", not " + tensor);
        }
    }

    private static Tensor rounded(DataType type, Shape shape, double[] values) {
        Tensor tensor = Tensor.zeros(type, shape);
        for (int i = 0; i < values.length; i++) {
            switch (type) {
                case FLOAT -> tensor.floats()[i] = (float) values[i];
                case INT -> tensor.ints()[i] = (int) values[i];
                case BYTE -> tensor.bytes()[i] = (byte) values[i];
            }
        }
        return tensor;
    }

    private final class Interpreted implements Routine {
        private final List<Node> outputs;
        private final List<Update.Assign> assignments;
        private final Map<Node, Tensor> bound = new HashMap<>();
        private final Map<Node, Tensor> results = new HashMap<>();

        Interpreted(Graph graph) {
            outputs = graph.outputs();
            assignments = graph.assignments();
        }

        @Override
        public void bind(Node input, Tensor tensor) {
            requireFit(tensor, input.type(), input.shape());
            bound.put(input, tensor);
        }

        @Override
        public void run() {
            Map<Node, double[]> inputs = new HashMap<>();
            bound.forEach((input, tensor) -> inputs.put(input, doubles(tensor)));
            // Reading copies leaves the old values in place while the assignments land one by one.
            Interpreter interpreter =
                    new Interpreter(variable -> values(variable).clone(), inputs);
            for (Node output : outputs) {
                results.put(output, rounded(output.type(), output.shape(), interpreter.value(output)));
            }
            assignments.forEach(assign -> interpreter.value(assign.value()));
            assignments.forEach(assign -> set(assign.variable(), interpreter.value(assign.value())));
        }

        @Override
        public Tensor result(Node output) {
            Tensor result = results.get(output);
            if (result == null) {
                throw new IllegalArgumentException(output + " is not an output of a graph that has run");
            }
            return result;
        }
    }
}
