package dev.bellman.testkit;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The meaning of each {@link Op}, written to be read rather than to be fast. Every type of element is held as a double. */
final class Interpreter {
    /** One product in a convolution, by the row-major indexes of its three elements. */
    @FunctionalInterface
    private interface Tap {
        void accept(int image, int weight, int output);
    }

    private final Function<Variable, double[]> variables;
    private final Map<Node, double[]> known;

    Interpreter(Function<Variable, double[]> variables, Map<Node, double[]> inputs) {
        this.variables = variables;
        this.known = new HashMap<>(inputs);
    }

    double[] value(Node root) {
        for (Node node : Graph.sorted(List.of(root), known::containsKey)) {
            known.put(node, compute(node));
        }
        return Objects.requireNonNull(known.get(root));
    }

    private double[] compute(Node node) {
        List<double[]> operands = node.operands().stream().map(this::value).toList();
        double[] x = operands.isEmpty() ? new double[0] : operands.getFirst();
        double[] y = operands.size() < 2 ? new double[0] : operands.get(1);
        return switch (node.op()) {
            case Op.Input input -> throw new IllegalStateException("The input " + input.name() + " is not bound");
            case Op.Read(Variable variable) -> variables.apply(variable);
            case Op.Constant(Tensor value) -> ReferenceBackend.doubles(value);
            case Op.Unary unary -> Arrays.stream(x).map(function(unary)).toArray();
            case Op.Binary binary -> each(node, i -> function(binary).applyAsDouble(x[i], y[i]));
            case Op.Select _ -> each(node, i -> x[i] != 0 ? y[i] : operands.get(2)[i]);
            case Op.ToFloat(float scale) -> each(node, i -> x[i] * scale);
            case Op.Reshape _ -> x;
            case Op.Transpose(List<Integer> axes) -> each(node, i -> x[transposed(node, axes, i)]);
            case Op.Broadcast _ -> each(node, i -> x[repeated(node, i)]);
            case Op.Concat _ -> {
                int left = node.operand(0).dim(1);
                int right = node.operand(1).dim(1);
                yield matrix(
                        node, (row, column) -> column < left ? x[row * left + column] : y[row * right + column - left]);
            }
            case Op.Slice slice ->
                matrix(node, (row, column) -> x[row * node.operand(0).dim(1) + slice.from() + column]);
            case Op.Sum(int axis) ->
                each(node, i -> Arrays.stream(line(node.operand(0), axis, i)).reduce(0, Double::sum));
            case Op.Max _ -> each(node, i -> largest(line(node.operand(0), -1, i)));
            case Op.ArgMax _ -> each(node, i -> firstLargest(line(node.operand(0), -1, i)));
            case Op.OneHot(int count) -> each(node, i -> x[i / count] == i % count ? 1 : 0);
            case Op.Rows _ -> matrix(node, (row, column) -> x[((int) y[row]) * node.dim(1) + column]);
            case Op.Scatter _ -> {
                // Its expansion takes time for every pair of a row and an index.
                int columns = node.dim(1);
                double[] sums = new double[node.shape().size()];
                for (int i = 0; i < x.length; i++) {
                    sums[((int) y[i / columns]) * columns + i % columns] += x[i];
                }
                yield sums;
            }
            case Op.MatMul(boolean transposeLeft, boolean transposeRight) ->
                matrix(
                        node,
                        (row, column) -> dot(
                                line(node.operand(0), transposeLeft ? 0 : 1, row),
                                line(node.operand(1), transposeRight ? 1 : 0, column)));
            case Op.Conv(Convolution geometry, Activation activation) -> {
                double[] sums = each(node, i -> operands.get(2)[i % node.dim(3)]);
                taps(geometry, (image, weight, output) -> sums[output] += x[image] * y[weight]);
                Node linear = Node.input("linear", DataType.FLOAT, node.shape());
                known.put(linear, sums);
                yield value(activation.apply(linear));
            }
            case Op.ConvImageGradient(Convolution geometry) -> {
                double[] sums = new double[node.shape().size()];
                taps(geometry, (image, weight, output) -> sums[image] += x[weight] * y[output]);
                yield sums;
            }
            case Op.ConvWeightGradient(Convolution geometry) -> {
                double[] sums = new double[node.shape().size()];
                taps(geometry, (image, weight, output) -> sums[weight] += x[image] * y[output]);
                yield sums;
            }
            case Op.Coarse coarse -> value(coarse.expand(node.operands()));
        };
    }

    private static DoubleUnaryOperator function(Op.Unary op) {
        return switch (op) {
            case NEGATE -> x -> -x;
            case ABS -> Math::abs;
            case SQRT -> Math::sqrt;
            case EXP -> StrictMath::exp;
            case LOG -> StrictMath::log;
            case SIGMOID -> x -> 1 / (1 + StrictMath.exp(-x));
            case TANH -> StrictMath::tanh;
            case FLOOR -> Math::floor;
        };
    }

    private static DoubleBinaryOperator function(Op.Binary op) {
        return switch (op) {
            case ADD -> Double::sum;
            case SUBTRACT -> (x, y) -> x - y;
            case MULTIPLY -> (x, y) -> x * y;
            case DIVIDE -> (x, y) -> x / y;
            case MIN -> Math::min;
            case MAX -> Math::max;
            case GREATER -> (x, y) -> x > y ? 1 : 0;
        };
    }

    private static double[] each(Node node, IntToDoubleFunction element) {
        double[] values = new double[node.shape().size()];
        Arrays.setAll(values, element);
        return values;
    }

    private static double[] matrix(Node node, BiFunction<Integer, Integer, Double> element) {
        return each(node, i -> element.apply(i / node.dim(1), i % node.dim(1)));
    }

    /** The elements along {@code axis} at the {@code index}th position of the other axes. */
    private double[] line(Node node, int axis, int index) {
        double[] values = value(node);
        int stride = stride(node.shape(), node.shape().axis(axis));
        int start = index / stride * stride * node.dim(axis) + index % stride;
        double[] line = new double[node.dim(axis)];
        Arrays.setAll(line, i -> values[start + i * stride]);
        return line;
    }

    private static int transposed(Node node, List<Integer> axes, int index) {
        return IntStream.range(0, axes.size())
                .map(axis -> position(node.shape(), axis, index)
                        * stride(node.operand(0).shape(), axes.get(axis)))
                .sum();
    }

    private static int repeated(Node node, int index) {
        Shape source = node.operand(0).shape();
        return IntStream.range(0, source.rank())
                .map(axis -> position(node.shape(), axis, index) % source.dim(axis) * stride(source, axis))
                .sum();
    }

    private static int position(Shape shape, int axis, int index) {
        return index / stride(shape, axis) % shape.dim(axis);
    }

    private static int stride(Shape shape, int axis) {
        return axis == shape.rank() - 1 ? 1 : shape.dim(axis + 1) * stride(shape, axis + 1);
    }

    private static double largest(double[] values) {
        return Arrays.stream(values).max().orElseThrow();
    }

    private static int firstLargest(double[] values) {
        return IntStream.range(0, values.length).reduce(0, (best, i) -> values[i] > values[best] ? i : best);
    }

    private static double dot(double[] x, double[] y) {
        double sum = 0;
        for (int i = 0; i < x.length; i++) {
            sum += x[i] * y[i];
        }
        return sum;
    }

    private static void taps(Convolution geometry, Tap tap) {
        Shape images = geometry.images();
        Shape weights = geometry.weights();
        Shape outputs = geometry.output();
        for (int output = 0; output < outputs.size(); output++) {
            int sample = position(outputs, 0, output);
            int top = position(outputs, 1, output) * geometry.strideHeight() - geometry.padHeight();
            int left = position(outputs, 2, output) * geometry.strideWidth() - geometry.padWidth();
            for (int weight = position(outputs, 3, output); weight < weights.size(); weight += weights.dim(3)) {
                int row = top + position(weights, 0, weight);
                int column = left + position(weights, 1, weight);
                if (row >= 0 && row < images.dim(1) && column >= 0 && column < images.dim(2)) {
                    int pixel = (sample * images.dim(1) + row) * images.dim(2) + column;
                    tap.accept(pixel * images.dim(3) + position(weights, 2, weight), weight, output);
                }
            }
        }
    }
}
