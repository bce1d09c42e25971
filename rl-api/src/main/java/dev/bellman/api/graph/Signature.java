package dev.bellman.api.graph;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** The type and shape of a node, and the rules by which each operation derives them from its operands. */
record Signature(DataType type, Shape shape) {
    static Signature of(Op op, List<Node> operands) {
        return new Inference(op, operands).result();
    }

    private record Inference(Op op, List<Node> operands) {
        Signature result() {
            if (op instanceof Op.Input input) {
                return new Signature(input.type(), input.shape());
            } else if (op instanceof Op.Constant constant) {
                return new Signature(constant.value().type(), constant.value().shape());
            } else if (op instanceof Op.Reshape reshape) {
                require(reshape.shape().size() == any(0).size());
                return new Signature(operands.get(0).type(), reshape.shape());
            } else if (op instanceof Op.Transpose transpose) {
                List<Integer> axes = transpose.axes();
                require(axes.stream()
                        .sorted()
                        .toList()
                        .equals(IntStream.range(0, any(0).rank()).boxed().toList()));
                return new Signature(
                        operands.get(0).type(),
                        Shape.of(axes.stream().mapToInt(any(0)::dim).toArray()));
            } else if (op instanceof Op.ArgMax) {
                return new Signature(DataType.INT, floats(0).without(-1));
            }
            return new Signature(DataType.FLOAT, op instanceof Op.Coarse ? coarseShape() : simpleShape());
        }

        private Shape simpleShape() {
            if (op instanceof Op.Read read) {
                return read.variable().shape();
            } else if (op instanceof Op.Unary) {
                return floats(0);
            } else if (op instanceof Op.Binary) {
                return given(floats(0), floats(0), floats(0));
            } else if (op instanceof Op.Select) {
                return given(floats(0), floats(0), floats(0), floats(0));
            } else if (op instanceof Op.ToFloat) {
                return when(any(0), operands.get(0).type() != DataType.FLOAT);
            } else if (op instanceof Op.Broadcast broadcast) {
                return when(broadcast.shape(), broadcasts(floats(0), broadcast.shape()));
            } else if (op instanceof Op.Concat) {
                return when(
                        matrix(0).with(1, matrix(0).dim(1) + matrix(1).dim(1)),
                        matrix(0).dim(0) == matrix(1).dim(0));
            } else if (op instanceof Op.Slice slice) {
                require(slice.from() >= 0
                        && slice.from() < slice.to()
                        && slice.to() <= matrix(0).dim(1));
                return matrix(0).with(1, slice.to() - slice.from());
            } else if (op instanceof Op.Sum sum) {
                return when(floats(0).without(sum.axis()), sum.axis() >= 0);
            } else if (op instanceof Op.Max) {
                return floats(0).without(-1);
            } else if (op instanceof Op.OneHot oneHot) {
                return ints(0).append(oneHot.count());
            } else if (op instanceof Op.Rows) {
                return when(matrix(0).with(0, ints(1).size()), ints(1).rank() == 1);
            } else if (op instanceof Op.MatMul product) {
                int left = product.transposeLeft() ? 1 : 0;
                int right = product.transposeRight() ? 1 : 0;
                return when(
                        Shape.of(matrix(0).dim(left), matrix(1).dim(1 - right)),
                        matrix(0).dim(1 - left) == matrix(1).dim(right));
            } else if (op instanceof Op.Conv conv) {
                Convolution c = conv.geometry();
                return given(
                        c.output(),
                        c.images(),
                        c.weights(),
                        Shape.of(c.weights().dim(3)));
            } else if (op instanceof Op.ConvImageGradient gradient) {
                Convolution c = gradient.geometry();
                return given(c.images(), c.weights(), c.output());
            }
            Convolution c = ((Op.ConvWeightGradient) op).geometry();
            return given(c.weights(), c.images(), c.output());
        }

        private Shape coarseShape() {
            if (op instanceof Op.StopGradient) {
                return floats(0);
            } else if (op instanceof Op.ActivationGradient) {
                return given(floats(0), floats(0), floats(0));
            } else if (op instanceof Op.Dense) {
                int width = matrix(1).dim(1);
                return given(
                        matrix(0).with(1, width), matrix(0), Shape.of(matrix(0).dim(1), width), Shape.of(width));
            } else if (op instanceof Op.LayerNorm) {
                return given(
                        matrix(0), matrix(0), matrix(0).without(0), matrix(0).without(0));
            } else if (op instanceof Op.LayerNormGradient) {
                return given(matrix(0), matrix(0), matrix(0).without(0), matrix(0));
            } else if (op instanceof Op.LogSoftmax) {
                return matrix(0);
            } else if (op instanceof Op.Pick) {
                return when(ints(1), ints(1).equals(matrix(0).without(1)));
            } else if (op instanceof Op.Scatter scatter) {
                return when(
                        matrix(0).with(0, scatter.count()),
                        ints(1).equals(matrix(0).without(1)));
            } else if (op instanceof Op.SumOfSquares) {
                return given(Shape.SCALAR, floats(0));
            }
            throw new AssertionError(op);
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
