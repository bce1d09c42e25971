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
import dev.bellman.backend.onnx.Compacts.Compact;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * States nodes in ONNX operators, all of which the CUDA provider has and a CUDA graph can hold. Only what is asked for is
 * stated, and in few operators, since at small batches a GPU's time goes by their number.
 */
final class Lowering {
    private static final int FLOAT = OnnxGraph.elementType(DataType.FLOAT);

    private final OnnxGraph graph;
    private final Compacts compacts;
    private final Convolutions convolutions;
    private final Function<Node, @Nullable String> given;
    private final Map<Node, Compact> lowered = new HashMap<>();

    /** {@code given} names the value of every input and variable, and of any other node that is not to be computed. */
    Lowering(OnnxGraph graph, Function<Node, @Nullable String> given) {
        this.graph = graph;
        this.compacts = new Compacts(graph);
        this.convolutions = new Convolutions(graph);
        this.given = given;
    }

    /** The name of the node's value, in its full shape. */
    String value(Node node) {
        return compacts.plain(stretched(node)).name();
    }

    private Compact stretched(Node node) {
        return compacts.stretch(compact(node), node.shape());
    }

    /**
     * States operands first, without recursion, since an unrolled network is thousands of nodes deep. What a later node
     * bypasses is left out of the model.
     */
    private Compact compact(Node root) {
        for (Node node : Graph.sorted(List.of(root), this::isKnown)) {
            lowered.put(node, lower(node));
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

    /** Whether the node is computed here, by such an operation, so that its user may work from its operands instead. */
    private boolean is(Node node, Predicate<Op> op) {
        return op.test(node.op()) && given.apply(node) == null;
    }

    private Compact lower(Node node) {
        return switch (node.op()) {
            case Op.Input _, Op.Read _ -> throw new IllegalArgumentException(node.op() + " has no value");
            case Op.Constant(Tensor value) ->
                value.type() == DataType.FLOAT && value.shape().rank() == 0
                        ? compacts.scalar(value.floats()[0])
                        : full(node, graph.constant(value));
            case Op.Broadcast _ -> compact(node.operand(0));
            case Op.Unary op -> unary(op, compact(node.operand(0)));
            case Op.Binary op -> binary(op, node);
            case Op.Select _ ->
                compacts.apply("Where", truth(node.operand(0)), compact(node.operand(1)), compact(node.operand(2)));
            case Op.ToFloat(float scale) -> toFloat(node.operand(0), scale);
            case Op.Reshape(Shape shape) -> reshape(node.operand(0), shape);
            case Op.Transpose(List<Integer> axes) -> full(node, graph.transpose(operand(node, 0), axes));
            case Op.Concat _ -> concat(node);
            case Op.Slice(int from, int to) ->
                full(
                        node,
                        graph.add(
                                "Slice",
                                operand(node, 0),
                                graph.integers(from),
                                graph.integers(to),
                                graph.integers(1)));
            case Op.Sum(int axis) -> sum(node, axis);
            case Op.Max _ ->
                full(node, graph.add("ReduceMax", operands(node), attributes("axes", -1), attribute("keepdims", 0)));
            case Op.ArgMax _ -> {
                String indexes = graph.add("ArgMax", operands(node), attribute("axis", -1), attribute("keepdims", 0));
                yield full(node, graph.cast(indexes, OnnxGraph.elementType(DataType.INT)));
            }
            case Op.OneHot(int count) -> full(node, graph.cast(matches(node.operand(0), count), FLOAT));
            case Op.Rows _ -> full(node, graph.add("Gather", operands(node)));
            case Op.Scatter _ -> scatter(node, value(node.filled(0)));
            case Op.Pick _ -> {
                String picked = graph.add(
                        "GatherElements", List.of(operand(node, 0), column(node.operand(1))), attribute("axis", 1));
                yield full(node, graph.reshape(picked, node.shape().append(1), node.shape()));
            }
            case Op.MatMul(boolean left, boolean right) -> matMul(node, left, right);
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
                activation == Activation.RELU && !graph.isExported()
                        ? full(node, convolutions.rectified(geometry, operands(node)))
                        : activated(node, convolutions.forward(geometry, operands(node)), activation);
            case Op.ConvImageGradient(Convolution geometry) ->
                full(node, convolutions.imageGradient(geometry, operand(node, 0), operand(node, 1)));
            case Op.ConvWeightGradient(Convolution geometry) ->
                full(node, convolutions.weightGradient(geometry, operand(node, 0), operand(node, 1)));
            case Op.Coarse coarse -> compact(coarse.expand(node.operands()));
        };
    }

    private Compact unary(Op.Unary op, Compact x) {
        return switch (op) {
            case NEGATE -> compacts.times(x, -1);
            case ABS -> compacts.apply("Abs", x);
            case SQRT -> compacts.apply("Sqrt", x);
            case EXP -> compacts.apply("Exp", x);
            case LOG -> compacts.apply("Log", x);
            case SIGMOID -> compacts.apply("Sigmoid", x);
            case TANH -> compacts.apply("Tanh", x);
            case FLOOR -> compacts.apply("Floor", x);
        };
    }

    private Compact binary(Op.Binary op, Node node) {
        Node left = node.operand(0);
        Compact a = compact(left);
        Compact b = compact(node.operand(1));
        return switch (op) {
            case ADD ->
                is(node.operand(1), Op.Scatter.class::isInstance)
                        ? scatter(node.operand(1), value(left))
                        : compacts.apply("Add", a, b);
            case SUBTRACT -> compacts.apply("Sub", a, b);
            case MULTIPLY ->
                is(left, Op.OneHot.class::isInstance) && !compacts.isConstant(b)
                        ? compacts.times(
                                compacts.apply(
                                        "Where", truth(left), new Compact(b.name(), b.shape()), compacts.scalar(0)),
                                b.factor())
                        : compacts.times(a, b);
            case DIVIDE -> compacts.apply("Div", a, b);
            case MIN ->
                !graph.isExported() && is(left, Op.Binary.MAX::equals) && areBounds(compact(left.operand(1)), b)
                        ? compacts.apply("Clip", compact(left.operand(0)), compact(left.operand(1)), b)
                        : compacts.apply("Min", a, b);
            case MAX -> compacts.apply("Max", a, b);
            case GREATER -> {
                Compact truth = compacts.apply("Greater", a, b);
                yield new Compact(graph.cast(truth.name(), FLOAT), truth.shape());
            }
        };
    }

    private boolean areBounds(Compact low, Compact high) {
        return compacts.isConstant(low) && compacts.isConstant(high) && low.factor() <= high.factor();
    }

    private Compact toFloat(Node integers, float scale) {
        return integers.type() == DataType.BYTE && scale != 1 && !graph.isExported()
                ? compacts.apply("DequantizeLinear", compact(integers), compacts.scalar(scale))
                : compacts.times(full(integers, graph.cast(value(integers), FLOAT)), scale);
    }

    private Compact reshape(Node x, Shape shape) {
        if (compact(x).shape().rank() == 0) {
            return compact(x);
        }
        Compact whole = stretched(x);
        return new Compact(graph.reshape(whole.name(), x.shape(), shape), shape, whole.factor());
    }

    /** For parts of unequal widths the CUDA provider uploads a table at each run, which a CUDA graph cannot repeat. */
    private Compact concat(Node node) {
        Node left = node.operand(0);
        Node right = node.operand(1);
        if (graph.isExported() || left.dim(1) == right.dim(1)) {
            return full(node, graph.add("Concat", operands(node), attribute("axis", 1)));
        }
        String first = graph.add("Pad", value(left), graph.integers(0, 0, 0, right.dim(1)));
        String second = graph.add("Pad", value(right), graph.integers(0, left.dim(1), 0, 0));
        return full(node, isZero(right) ? first : isZero(left) ? second : graph.add("Add", first, second));
    }

    private boolean isZero(Node node) {
        return compact(node).equals(compacts.scalar(0));
    }

    /** A reduction is two launches, and a product one. A bias's gradient may round as its weights' does. */
    private Compact sum(Node node, int axis) {
        Node x = node.operand(0);
        if (axis == 0 && x.shape().rank() == 2 && !graph.isExported()) {
            Tensor ones = Tensor.zeros(DataType.FLOAT, Shape.of(1, x.dim(0)));
            Arrays.fill(ones.floats(), 1);
            return compact(Node.constant(ones).matMul(x).reshape(node.shape()));
        }
        Compact terms = stretched(x);
        String sum = graph.add("ReduceSum", List.of(terms.name(), graph.integers(axis)), attribute("keepdims", 0));
        return new Compact(sum, node.shape(), terms.factor());
    }

    private Compact matMul(Node node, boolean transposeLeft, boolean transposeRight) {
        Compact left = stretched(node.operand(0));
        Compact right = stretched(node.operand(1));
        return full(
                node,
                graph.add(
                        "Gemm",
                        List.of(left.name(), right.name()),
                        attribute("alpha", (float) (left.factor() * right.factor())),
                        attribute("transA", transposeLeft ? 1 : 0),
                        attribute("transB", transposeRight ? 1 : 0)));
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
        if (is(node, Op.Binary.GREATER::equals)) {
            return compacts.apply("Greater", compact(node.operand(0)), compact(node.operand(1)));
        }
        if (is(node, Op.OneHot.class::isInstance)) {
            return full(node, matches(node.operand(0), node.dim(-1)));
        }
        Compact value = compacts.plain(compact(node));
        return new Compact(graph.cast(value.name(), OnnxGraph.BOOLEAN), value.shape());
    }

    /** Booleans along a new last axis, each true where its position is the index. */
    private String matches(Node indexes, int count) {
        String positions = graph.constant(
                Tensor.ofInts(Shape.of(count), IntStream.range(0, count).toArray()));
        return graph.add("Equal", column(indexes), positions);
    }

    private String column(Node indexes) {
        return graph.reshape(value(indexes), indexes.shape(), indexes.shape().append(1));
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
}
