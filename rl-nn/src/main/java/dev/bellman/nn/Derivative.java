package dev.bellman.nn;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The chain rule for one node: from the gradient at its result to the gradient at each operand. */
final class Derivative {
    private final Node node;
    /** For a layer, this is the gradient before its activation, which all three operands share. */
    private final Node gradient;

    /** The transposes that several nodes share, of some of the weights. */
    private final Map<Variable, Node> transposes;

    Derivative(Node node, Node gradient, Map<Variable, Node> transposes) {
        this.transposes = transposes;
        this.node = node;
        this.gradient = switch (node.op()) {
            case Op.Dense(Activation activation) -> through(activation, node, gradient);
            case Op.Conv(Convolution _, Activation activation) -> through(activation, node, gradient);
            case Op.LayerNorm(Activation activation) -> through(activation, node, gradient);
            default -> gradient;
        };
    }

    Node at(int operand) {
        Node x = node.operand(operand);
        boolean first = operand == 0;
        return switch (node.op()) {
            case Op.Unary unary -> unary(unary, x);
            case Op.Binary binary -> binary(binary, first);
            case Op.Select _ -> first ? x.filled(0) : where(node.operand(0), operand == 1);
            case Op.Reshape _ -> gradient.reshape(x.shape());
            case Op.Transpose(List<Integer> axes) ->
                gradient.transpose(
                        IntStream.range(0, axes.size()).map(axes::indexOf).toArray());
            case Op.Broadcast _ -> sumTo(x.shape());
            case Op.Concat _ ->
                first ? gradient.slice(0, x.dim(1)) : gradient.slice(node.dim(1) - x.dim(1), node.dim(1));
            case Op.Slice(int from, int to) -> padded(from, x.dim(1) - to);
            case Op.Sum(int axis) -> gradient.reshape(x.shape().with(axis, 1)).broadcast(x.shape());
            case Op.Max _ -> scattered(x.argMax(), x.dim(-1));
            case Op.Pick _ -> scattered(node.operand(1), x.dim(1));
            case Op.Rows _ -> gradient.scatter(node.operand(1), x.dim(0));
            case Op.Scatter _ -> gradient.rows(node.operand(1));
            case Op.MatMul(boolean left, boolean right) -> matMul(left, right, first);
            case Op.Dense _ -> operand == 2 ? gradient.sum(0) : matMul(false, false, first);
            case Op.Conv(Convolution geometry, Activation _) ->
                switch (operand) {
                    case 0 -> Node.of(new Op.ConvImageGradient(geometry), node.operand(1), gradient);
                    case 1 -> Node.of(new Op.ConvWeightGradient(geometry), node.operand(0), gradient);
                    default ->
                        gradient.reshape(node.shape().size() / x.dim(0), x.dim(0))
                                .sum(0);
                };
            case Op.ConvImageGradient(Convolution geometry) ->
                first
                        ? Node.of(new Op.ConvWeightGradient(geometry), gradient, node.operand(1))
                        : convolved(geometry, gradient, node.operand(0));
            case Op.ConvWeightGradient(Convolution geometry) ->
                first
                        ? Node.of(new Op.ConvImageGradient(geometry), gradient, node.operand(1))
                        : convolved(geometry, node.operand(0), gradient);
            case Op.ActivationGradient(Activation activation) ->
                first
                        ? gradient.times(node.operand(1)).times(slopeChange(activation, x))
                        : through(activation, node.operand(0), gradient);
            case Op.LayerNorm _ ->
                switch (operand) {
                    case 0 -> Node.of(new Op.LayerNormGradient(), x, node.operand(1), gradient);
                    case 1 -> gradient.times(scores(node.operand(0))).sum(0);
                    default -> gradient.sum(0);
                };
            case Op.LayerNormGradient _ -> layerNormGradient(operand);
            case Op.LogSoftmax _ ->
                gradient.minus(node.exp().times(gradient.sum(1).repeatColumns(x.dim(1))));
            case Op.SumOfSquares _ -> x.times(gradient.times(2).broadcast(x.shape()));
            case Op.Input _, Op.Read _, Op.Constant _, Op.ToFloat _, Op.ArgMax _, Op.OneHot _, Op.StopGradient _ ->
                x.filled(0);
        };
    }

    private Node unary(Op.Unary op, Node x) {
        return switch (op) {
            case NEGATE -> gradient.negate();
            case ABS -> gradient.times(x.greater(0).minus(x.filled(0).greater(x)));
            case SQRT -> gradient.times(0.5).dividedBy(node);
            case EXP -> gradient.times(node);
            case LOG -> gradient.dividedBy(x);
            case SIGMOID -> through(Activation.SIGMOID, node, gradient);
            case TANH -> through(Activation.TANH, node, gradient);
            case FLOOR -> x.filled(0);
        };
    }

    /** Where the operands of a minimum or maximum are equal, the first takes the whole gradient. */
    private Node binary(Op.Binary op, boolean first) {
        Node a = node.operand(0);
        Node b = node.operand(1);
        return switch (op) {
            case ADD -> gradient;
            case SUBTRACT -> first ? gradient : gradient.negate();
            case MULTIPLY -> gradient.times(first ? b : a);
            case DIVIDE -> (first ? gradient : gradient.times(node).negate()).dividedBy(b);
            case MIN -> where(a.greater(b), !first);
            case MAX -> where(b.greater(a), !first);
            case GREATER -> a.filled(0);
        };
    }

    private Node matMul(boolean left, boolean right, boolean first) {
        Node a = node.operand(0);
        Node b = node.operand(1);
        if (first
                && !left
                && !right
                && b.op() instanceof Op.Read(Variable variable)
                && transposes.containsKey(variable)) {
            return gradient.matMul(transposes.get(variable));
        }
        if (first) {
            return left ? product(b, right, gradient, true) : product(gradient, false, b, !right);
        }
        return right ? product(gradient, true, a, left) : product(a, !left, gradient, false);
    }

    /** The node is a symmetric linear map, which depends on x, of the gain times the third operand. */
    private Node layerNormGradient(int operand) {
        Node x = node.operand(0);
        Node gains = node.operand(1).repeatRows(x.dim(0));
        Node mapped = Node.of(new Op.LayerNormGradient(), x, node.operand(1).filled(1), gradient);
        if (operand > 0) {
            return operand == 1 ? mapped.times(node.operand(2)).sum(0) : mapped.times(gains);
        }
        Node scores = scores(x);
        return scores.times(meanProducts(gradient, node))
                .plus(node.times(meanProducts(gradient, scores)))
                .plus(mapped.times(meanProducts(node.operand(2).times(gains), scores)))
                .negate()
                .dividedBy(Op.LayerNorm.deviations(x));
    }

    private Node where(Node condition, boolean holds) {
        Node zeros = gradient.filled(0);
        return holds ? condition.select(gradient, zeros) : condition.select(zeros, gradient);
    }

    private Node scattered(Node columns, int count) {
        return columns.oneHot(count).times(gradient.repeatColumns(count));
    }

    private Node sumTo(Shape shape) {
        if (shape.size() == 1) {
            return gradient.sum().reshape(shape);
        }
        Node sum = gradient;
        for (int axis = shape.rank() - 1; axis >= 0; axis--) {
            sum = shape.dim(axis) == node.dim(axis) ? sum : sum.sum(axis);
        }
        return sum.reshape(shape);
    }

    private Node padded(int before, int after) {
        Node left = before == 0 ? gradient : zeros(node.shape().with(1, before)).concat(gradient);
        return after == 0 ? left : left.concat(zeros(node.shape().with(1, after)));
    }

    /** The derivative of an activation's slope with respect to its output {@code y}. */
    private static Node slopeChange(Activation activation, Node y) {
        return switch (activation) {
            case IDENTITY, RELU, LEAKY_RELU -> y.filled(0);
            case SIGMOID -> y.times(-2).plus(1);
            case TANH -> y.times(-2);
        };
    }

    /** Each row with mean 0 and variance 1. */
    private static Node scores(Node x) {
        Node zeros = zeros(Shape.of(x.dim(1)));
        return Node.of(new Op.LayerNorm(Activation.IDENTITY), x, zeros.filled(1), zeros);
    }

    private static Node meanProducts(Node a, Node b) {
        return a.times(b).mean(1).repeatColumns(a.dim(1));
    }

    private static Node through(Activation activation, Node output, Node gradient) {
        return activation == Activation.IDENTITY
                ? gradient
                : Node.of(new Op.ActivationGradient(activation), output, gradient);
    }

    private static Node product(Node left, boolean transposeLeft, Node right, boolean transposeRight) {
        return Node.of(new Op.MatMul(transposeLeft, transposeRight), left, right);
    }

    private static Node convolved(Convolution geometry, Node images, Node weights) {
        return Node.of(new Op.Conv(geometry, Activation.IDENTITY), images, weights, zeros(Shape.of(weights.dim(3))));
    }

    private static Node zeros(Shape shape) {
        return Node.scalar(0).broadcast(shape);
    }
}
