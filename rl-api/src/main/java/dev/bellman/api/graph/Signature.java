package dev.bellman.api.graph;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** The type and shape of a node, and the rules by which each operation derives them from its operands. */
record Signature(DataType type, Shape shape) {
    static Signature of(Op op, List<Node> operands) {
        return new Inference(op, operands).result();
    }

    private record Inference(Op op, List<Node> operands) {
        Signature result() {
            return switch (op) {
                case Op.Input input -> new Signature(input.type(), input.shape());
                case Op.Constant(Tensor value) -> new Signature(value.type(), value.shape());
                case Op.Reshape(Shape shape) -> {
                    require(shape.size() == any(0).size());
                    yield new Signature(operands.getFirst().type(), shape);
                }
                case Op.Transpose(List<Integer> axes) -> {
                    require(axes.stream()
                            .sorted()
                            .toList()
                            .equals(IntStream.range(0, any(0).rank()).boxed().toList()));
                    yield new Signature(
                            operands.getFirst().type(),
                            Shape.of(axes.stream().mapToInt(any(0)::dim).toArray()));
                }
                case Op.ArgMax _ -> new Signature(DataType.INT, floats(0).without(-1));
                default -> new Signature(DataType.FLOAT, floatResult());
            };
        }

        private Shape floatResult() {
            return switch (op) {
                case Op.Read(Variable variable) -> variable.shape();
                case Op.Unary _, Op.StopGradient _ -> floats(0);
                case Op.Binary _, Op.ActivationGradient _ -> given(floats(0), floats(0), floats(0));
                case Op.Select _ -> given(floats(0), floats(0), floats(0), floats(0));
                case Op.ToFloat _ -> when(any(0), operands.getFirst().type() != DataType.FLOAT);
                case Op.Broadcast(Shape shape) -> when(shape, broadcasts(floats(0), shape));
                case Op.Concat _ ->
                    when(
                            matrix(0).with(1, matrix(0).dim(1) + matrix(1).dim(1)),
                            matrix(0).dim(0) == matrix(1).dim(0));
                case Op.Slice(int from, int to) -> {
                    require(from >= 0 && from < to && to <= matrix(0).dim(1));
                    yield matrix(0).with(1, to - from);
                }
                case Op.Sum(int axis) -> when(floats(0).without(axis), axis >= 0);
                case Op.Max _ -> floats(0).without(-1);
                case Op.OneHot(int count) -> ints(0).append(count);
                case Op.Rows _ -> when(matrix(0).with(0, ints(1).size()), ints(1).rank() == 1);
                case Op.MatMul(boolean left, boolean right) ->
                    when(
                            Shape.of(matrix(0).dim(left ? 1 : 0), matrix(1).dim(right ? 0 : 1)),
                            matrix(0).dim(left ? 0 : 1) == matrix(1).dim(right ? 1 : 0));
                case Op.Conv(Convolution c, Activation _) ->
                    given(
                            c.output(),
                            c.images(),
                            c.weights(),
                            Shape.of(c.weights().dim(3)));
                case Op.ConvImageGradient(Convolution c) -> given(c.images(), c.weights(), c.output());
                case Op.ConvWeightGradient(Convolution c) -> given(c.weights(), c.images(), c.output());
                case Op.Dense _ -> {
                    int width = matrix(1).dim(1);
                    yield given(
                            matrix(0).with(1, width),
                            matrix(0),
                            Shape.of(matrix(0).dim(1), width),
                            Shape.of(width));
                }
                case Op.LogSoftmax _ -> matrix(0);
                case Op.Pick _ -> when(ints(1), ints(1).equals(matrix(0).without(1)));
                case Op.SumOfSquares _ -> given(Shape.SCALAR, floats(0));
                case Op.Input _, Op.Constant _, Op.Reshape _, Op.Transpose _, Op.ArgMax _ ->
                    throw new AssertionError(op);
            };
        }

        private static boolean broadcasts(Shape from, Shape to) {
            return from.rank() == 0
                    || (from.rank() == to.rank()
                            && IntStream.range(0, to.rank())
                                    .allMatch(i -> from.dim(i) == 1 || from.dim(i) == to.dim(i)));
        }

        private Shape given(Shape result, Shape... expected) {
            require(operands.size() == expected.length);
            return when(
                    result,
                    IntStream.range(0, expected.length).allMatch(i -> floats(i).equals(expected[i])));
        }

        private Shape any(int operand) {
            require(operand < operands.size());
            return operands.get(operand).shape();
        }

        private Shape floats(int operand) {
            return when(any(operand), operands.get(operand).type() == DataType.FLOAT);
        }

        private Shape ints(int operand) {
            return when(any(operand), operands.get(operand).type() == DataType.INT);
        }

        private Shape matrix(int operand) {
            return when(floats(operand), any(operand).rank() == 2);
        }

        private Shape when(Shape result, boolean condition) {
            require(condition);
            return result;
        }

        private void require(boolean condition) {
            if (!condition) {
                throw new IllegalArgumentException(op + " cannot take " + operands);
            }
        }
    }
}
