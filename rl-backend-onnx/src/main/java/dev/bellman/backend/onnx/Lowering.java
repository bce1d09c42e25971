package dev.bellman.backend.onnx;

import static dev.bellman.backend.onnx.OnnxGraph.attribute;
import static dev.bellman.backend.onnx.OnnxGraph.attributes;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** States nodes in ONNX operators, all of which the CUDA provider has. Only what is asked for is stated. */
final class Lowering {
    /** A value that ONNX's broadcasting stretches from {@code shape} to its node's, which saves writing out the repeats. */
    private record Compact(String name, Shape shape) {}

    private static final int FLOAT = OnnxGraph.elementType(DataType.FLOAT);

    private final OnnxGraph graph;
    private final Convolutions convolutions;
    private final Function<Node, @Nullable String> given;
    private final Map<Node, Compact> lowered = new HashMap<>();

    /** {@code given} names the value of every input and variable, and of any other node that is not to be computed. */
    Lowering(OnnxGraph graph, Function<Node, @Nullable String> given) {
        this.graph = graph;
        this.convolutions = new Convolutions(graph);
        this.given = given;
    }

    /** The name of the node's value, in its full shape. */
    String value(Node node) {
        Compact value = compact(node);
        return value.shape().equals(node.shape()) ? value.name() : graph.expand(value.name(), node.shape());
    }

    /** States operands first, without recursion, since an unrolled network is thousands of nodes deep. */
    private Compact compact(Node root) {

        for (Node node : Graph.sorted(List.of(root), this::isKnown)) {
            // These two are stated only on demand: a selection takes a comparison's booleans, and a sum scatters onto
            // its first operand.
            if (node == root || (node.op() != Op.Binary.GREATER && !(node.op() instanceof Op.Scatter))) {
                lowered.put(node, lower(node));
            }
        }
        return Objects.requireNonNull(lowered.get(root));
    }

    private boolean isKnown(Node node) {
        return lowered.computeIfAbsent(node, _ -> {
                    String name = given.apply(node);
                    return name == null ? null : full(node, name);
                })
                != null;
    }

    private Compact lower(Node node) {
        return switch (node.op()) {
            case Op.Input _, Op.Read _ -> throw new IllegalArgumentException(node.op() + " has no value");
            case Op.Constant(Tensor value) -> full(node, graph.constant(value));
            case Op.Broadcast _ -> compact(node.operand(0));
            case Op.Unary op -> elementWise(operator(op), compact(node.operand(0)));
            case Op.Binary op
            when op == Op.Binary.GREATER -> {
                Compact truth = truth(node);
                yield new Compact(graph.cast(truth.name(), FLOAT), truth.shape());
            }
            case Op.Binary op
            when op == Op.Binary.ADD && node.operand(1).op() instanceof Op.Scatter && !isKnown(node.operand(1)) ->
                scatter(node.operand(1), operand(node, 0));
            case Op.Binary op -> elementWise(operator(op), compact(node.operand(0)), compact(node.operand(1)));
            case Op.Select _ ->
                elementWise("Where", truth(node.operand(0)), compact(node.operand(1)), compact(node.operand(2)));
            case Op.ToFloat(float scale) -> {
                String floats = graph.cast(operand(node, 0), FLOAT);
                yield full(node, scale == 1 ? floats : graph.add("Mul", floats, graph.constant(Tensor.scalar(scale))));
            }
            case Op.Reshape(Shape shape) -> full(node, graph.reshape(operand(node, 0), shape));
            case Op.Transpose(List<Integer> axes) ->
                axes.isEmpty()
                        ? compact(node.operand(0))
                        : full(
                                node,
                                graph.transpose(
                                        operand(node, 0),
                                        axes.stream()
                                                .mapToInt(Integer::intValue)
                                                .toArray()));
            case Op.Concat _ -> full(node, graph.add("Concat", operands(node), attribute("axis", 1)));
            case Op.Slice(int from, int to) ->
                full(
                        node,
                        graph.add(
                                "Slice",
                                operand(node, 0),
                                graph.integers(from),
                                graph.integers(to),
                                graph.integers(1)));
            case Op.Sum(int axis) ->
                full(
                        node,
                        graph.add(
                                "ReduceSum",
                                List.of(operand(node, 0), graph.integers(axis)),
                                attribute("keepdims", 0)));
            case Op.Max _ ->
                full(node, graph.add("ReduceMax", operands(node), attributes("axes", -1), attribute("keepdims", 0)));
            case Op.ArgMax _ -> {
                String indexes = graph.add("ArgMax", operands(node), attribute("axis", -1), attribute("keepdims", 0));
                yield full(node, graph.cast(indexes, OnnxGraph.elementType(DataType.INT)));
            }
            case Op.OneHot(int count) -> {
                String columns = graph.constant(
                        Tensor.ofInts(Shape.of(count), IntStream.range(0, count).toArray()));
                yield full(node, graph.cast(graph.add("Equal", column(node.operand(0)), columns), FLOAT));
            }
            case Op.Rows _ -> full(node, graph.add("Gather", operands(node)));
            case Op.Scatter _ -> scatter(node, graph.expand(graph.constant(Tensor.scalar(0)), node.shape()));
            case Op.Pick _ -> {
                String picked = graph.add(
                        "GatherElements", List.of(operand(node, 0), column(node.operand(1))), attribute("axis", 1));
                yield full(node, graph.reshape(picked, node.shape()));
            }
            case Op.MatMul(boolean left, boolean right) ->
                full(
                        node,
                        graph.add(
                                "Gemm",
                                operands(node),
                                attribute("transA", left ? 1 : 0),
                                attribute("transB", right ? 1 : 0)));
            case Op.LogSoftmax _ -> full(node, graph.add("LogSoftmax", operands(node)));
            case Op.Dense(Activation activation) -> activated(node, graph.add("Gemm", operands(node)), activation);
            case Op.LayerNorm(Activation activation) -> {
                // ONNX Runtime takes the variance in one pass, which cancels unless rows are centred. Its default
                // epsilon is ours.
                String x = operand(node, 0);
                String centred = graph.add("Sub", x, graph.add("ReduceMean", List.of(x), attributes("axes", 1)));
                yield activated(
                        node, graph.add("LayerNormalization", centred, operand(node, 1), operand(node, 2)), activation);
            }
            case Op.Conv(Convolution geometry, Activation activation) ->
                activated(node, convolutions.forward(geometry, operands(node)), activation);
            case Op.ConvImageGradient(Convolution geometry) ->
                full(node, convolutions.imageGradient(geometry, operand(node, 0), operand(node, 1)));
            case Op.ConvWeightGradient(Convolution geometry) ->
                full(node, convolutions.weightGradient(geometry, operand(node, 0), operand(node, 1)));
            case Op.Coarse coarse -> compact(coarse.expand(node.operands()));
        };
    }

    /** ScatterND would need no index for each element, but its threads race where indexes repeat. */
    private Compact scatter(Node node, String start) {
        String rows = graph.expand(column(node.operand(1)), node.operand(0).shape());
        return full(
                node,
                graph.add("ScatterElements", List.of(start, rows, operand(node, 0)), attribute("reduction", "add")));
    }

    private Compact activated(Node layer, String sums, Activation activation) {
        Node linear = Node.input("linear", DataType.FLOAT, layer.shape());
        lowered.put(linear, full(layer, sums));
        return compact(activation.apply(linear));
    }

    /** Booleans that are true where the node is not 0. */
    private Compact truth(Node node) {
        if (node.op() == Op.Binary.GREATER) {
            return elementWise("Greater", compact(node.operand(0)), compact(node.operand(1)));
        }
        Compact value = compact(node);
        return new Compact(graph.cast(value.name(), OnnxGraph.BOOLEAN), value.shape());
    }

    private Compact elementWise(String operator, Compact... operands) {
        Shape shape = Stream.of(operands).map(Compact::shape).reduce(Shape.SCALAR, Lowering::stretched);
        return new Compact(
                graph.add(operator, Stream.of(operands).map(Compact::name).toList()), shape);
    }

    private static Shape stretched(Shape a, Shape b) {
        if (a.rank() != b.rank()) {
            return a.rank() == 0 ? b : a;
        }
        return Shape.of(IntStream.range(0, a.rank())
                .map(axis -> Math.max(a.dim(axis), b.dim(axis)))
                .toArray());
    }

    private String column(Node indexes) {
        return graph.reshape(value(indexes), indexes.shape().append(1));
    }

    private String operand(Node node, int index) {
        return value(node.operand(index));
    }

    private List<String> operands(Node node) {
        return node.operands().stream().map(this::value).toList();
    }

    private static Compact full(Node node, String name) {
        return new Compact(name, node.shape());
    }

    private static String operator(Op.Unary op) {
        return switch (op) {
            case NEGATE -> "Neg";
            case ABS -> "Abs";
            case SQRT -> "Sqrt";
            case EXP -> "Exp";
            case LOG -> "Log";
            case SIGMOID -> "Sigmoid";
            case TANH -> "Tanh";
            case FLOOR -> "Floor";
        };
    }

    private static String operator(Op.Binary op) {
        return switch (op) {
            case ADD -> "Add";
            case SUBTRACT -> "Sub";
            case MULTIPLY -> "Mul";
            case DIVIDE -> "Div";
            case MIN -> "Min";
            case MAX -> "Max";
            case GREATER -> "Greater";
        };
    }
}
