package dev.bellman.tools.export;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.runtime.program.Opcode;
import dev.bellman.runtime.program.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Lowers a graph to the instructions of a {@link Program}. Every type of element becomes a float. */
public final class ProgramWriter {
    private final Function<Variable, Tensor> variables;
    private final Map<Node, Integer> values = new HashMap<>();
    private final Map<Variable, Integer> weights = new HashMap<>();
    private final Encoder out = new Encoder();
    private int count;

    /** {@code variables} gives the value at which each is frozen. */
    public ProgramWriter(Function<Variable, Tensor> variables) {
        this.variables = variables;
    }

    /** Adds a node and all that it depends on, and returns the number of its value. */
    public int value(Node root) {
        for (Node node : Graph.sorted(List.of(root), values::containsKey)) {
            values.put(node, lower(node));
        }
        return Objects.requireNonNull(values.get(root));
    }

    public void writeTo(Encoder file) {
        file.count(count);
        file.append(out);
    }

    private int lower(Node node) {
        return switch (node.op()) {
            case Op.Input _ -> begin(Opcode.INPUT, node.shape());
            case Op.Read(Variable variable) ->
                weights.computeIfAbsent(variable, _ -> constant(variables.apply(variable)));
            case Op.Constant(Tensor tensor) -> constant(tensor);
            case Op.Unary unary -> emit(Opcode.valueOf(unary.name()), node);
            case Op.Binary binary -> emit(Opcode.valueOf(binary.name()), node);
            case Op.Select _ -> emit(Opcode.SELECT, node);
            case Op.ToFloat(float scale) -> {
                Node same = standIn(node.shape(), value(node.operand(0)));
                yield value(scale == 1 ? same : same.times(scale));
            }
            case Op.Reshape _ -> value(node.operand(0));
            case Op.Transpose(List<Integer> axes) -> copy(node, 0, axis -> stride(node.operand(0), axes.get(axis)));
            case Op.Broadcast _ -> {
                Node source = node.operand(0);
                yield copy(
                        node,
                        0,
                        axis -> source.shape().rank() == 0 || source.dim(axis) == 1 ? 0 : stride(source, axis));
            }
            case Op.Slice slice -> copy(node, slice.from(), axis -> stride(node.operand(0), axis));
            case Op.Concat _ -> emit(Opcode.CONCAT, node, node.dim(0));
            case Op.Sum(int axis) -> emit(Opcode.SUM, node, stride(node.operand(0), axis));
            case Op.Max _ -> emit(Opcode.ROW_MAX, node);
            case Op.ArgMax _ -> emit(Opcode.ARG_MAX, node);
            case Op.OneHot _ -> emit(Opcode.ONE_HOT, node);
            case Op.Rows _ -> emit(Opcode.ROWS, node);
            case Op.MatMul(boolean transposeLeft, boolean transposeRight) -> {
                Node left = transposeLeft ? node.operand(0).transpose(1, 0) : node.operand(0);
                Node right = transposeRight ? node.operand(1).transpose(1, 0) : node.operand(1);
                yield emit(Opcode.PRODUCT, node.shape(), List.of(left, right), left.dim(1));
            }
            case Op.Conv(Convolution geometry, Activation activation) ->
                value(Node.of(
                        new Op.Dense(activation),
                        windows(geometry, node.operand(0)),
                        matrix(node.operand(1)),
                        node.operand(2)));
            case Op.ConvWeightGradient(Convolution geometry) ->
                value(Node.of(new Op.MatMul(true, false), windows(geometry, node.operand(0)), matrix(node.operand(1))));
            case Op.ConvImageGradient(Convolution geometry) -> {
                Node windows = Node.of(new Op.MatMul(false, true), matrix(node.operand(1)), matrix(node.operand(0)));
                yield emit(Opcode.SUM_WINDOWS, node.shape(), List.of(windows), parameters(geometry));
            }
            case Op.Coarse coarse -> value(coarse.expand(node.operands()));
        };
    }

    private Node windows(Convolution geometry, Node images) {
        int filters = geometry.weights().dim(3);
        Shape shape =
                Shape.of(geometry.output().size() / filters, geometry.weights().size() / filters);
        return standIn(shape, emit(Opcode.WINDOWS, shape, List.of(images), parameters(geometry)));
    }

    private static int[] parameters(Convolution c) {
        return new int[] {
            c.images().dim(1),
            c.images().dim(2),
            c.images().dim(3),
            c.weights().dim(0),
            c.weights().dim(1),
            c.strideHeight(),
            c.strideWidth(),
            c.padHeight(),
            c.padWidth()
        };
    }

    /** With a column for each filter. */
    private static Node matrix(Node tensor) {
        return tensor.reshape(tensor.shape().size() / tensor.dim(3), tensor.dim(3));
    }

    /** A node of floats for a value that has been written. */
    private Node standIn(Shape shape, int value) {
        Node node = Node.input("value " + value, DataType.FLOAT, shape);
        values.put(node, value);
        return node;
    }

    private int copy(Node node, int first, IntUnaryOperator stride) {
        int[] view = IntStream.range(0, node.shape().rank())
                .filter(axis -> node.dim(axis) > 1)
                .flatMap(axis -> IntStream.of(node.dim(axis), stride.applyAsInt(axis)))
                .toArray();
        IntStream axes = view.length == 0 ? IntStream.of(1, 0) : IntStream.of(view);
        return emit(
                Opcode.COPY, node, IntStream.concat(IntStream.of(first), axes).toArray());
    }

    private static int stride(Node node, int axis) {
        return IntStream.range(axis + 1, node.shape().rank()).map(node::dim).reduce(1, (a, b) -> a * b);
    }

    private int constant(Tensor tensor) {
        int value = begin(Opcode.CONSTANT, tensor.shape());
        out.floats(tensor.shape().size(), tensor::get);
        return value;
    }

    private int emit(Opcode opcode, Node node, int... parameters) {
        return emit(opcode, node.shape(), node.operands(), parameters);
    }

    private int emit(Opcode opcode, Shape shape, List<Node> operands, int... parameters) {
        int[] numbers = operands.stream().mapToInt(this::value).toArray();
        int value = begin(opcode, shape);
        out.ints(numbers);
        out.ints(parameters);
        return value;
    }

    private int begin(Opcode opcode, Shape shape) {
        out.choice(opcode);
        out.count(shape.size());
        return count++;
    }
}
