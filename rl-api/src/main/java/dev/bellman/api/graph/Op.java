package dev.bellman.api.graph;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;

/**
 * What a {@link Node} computes from its operands. Operands and results are floats unless stated, and nothing broadcasts
 * by itself. A backend implements every operation that is not {@link Coarse}, and as many of those as pay.
 */
public sealed interface Op {
    /** A tensor of any type that the caller supplies for each run. */
    record Input(String name, DataType type, Shape shape) implements Op {}

    /** A variable's value from before the run. */
    record Read(Variable variable) implements Op {}

    /** A fixed tensor of any type, which nobody changes afterwards. */
    record Constant(Tensor value) implements Op {}

    /** A function of each element. */
    enum Unary implements Op {
        NEGATE,
        ABS,
        SQRT,
        EXP,
        LOG,
        SIGMOID,
        TANH,
        FLOOR
    }

    /** A function of each pair of elements of two operands of one shape. {@code GREATER} gives 1 or 0; {@code MIN} and {@code MAX} pass NaN on. */
    enum Binary implements Op {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        MIN,
        MAX,
        GREATER
    }

    /** Of (condition, a, b): a's element where the condition's is not 0, and b's elsewhere. */
    record Select() implements Op {}

    /** Each byte or integer as a float, times {@code scale}. */
    record ToFloat(float scale) implements Op {}

    /** The same elements, of any type, in another shape. */
    record Reshape(Shape shape) implements Op {}

    /** Axis i of the result is axis {@code axes[i]} of the operand, which has any type. */
    record Transpose(List<Integer> axes) implements Op {}

    /** Repeats a scalar, or the axes of extent 1 in an operand of the same rank, to fill {@code shape}. */
    record Broadcast(Shape shape) implements Op {}

    /** Joins two matrices side by side. */
    record Concat() implements Op {}

    /** The columns of a matrix from {@code from} up to, and not including, {@code to}. */
    record Slice(int from, int to) implements Op {}

    /** Sums along one axis, which is removed. */
    record Sum(int axis) implements Op {}

    /** The largest element along the last axis, which is removed. */
    record Max() implements Op {}

    /** The index, an integer, of the first largest element along the last axis, which is removed. */
    record ArgMax() implements Op {}

    /** Turns integers into 0s and 1s along a new last axis. */
    record OneHot(int count) implements Op {}

    /** Of (table {@code [n, m]}, integers {@code [b]}): the rows that they name, {@code [b, m]}. */
    record Rows() implements Op {}

    /** The product of two matrices, each transposed first if its flag says so. */
    record MatMul(boolean transposeLeft, boolean transposeRight) implements Op {}

    /** Of (images, weights, bias {@code [filters]}): the convolution plus the bias, activated. */
    record Conv(Convolution geometry, Activation activation) implements Op {}

    /** Of (weights, gradient at the convolution's output before activation): the gradient at the images. */
    record ConvImageGradient(Convolution geometry) implements Op {}

    /** Of (images, gradient at the convolution's output before activation): the gradient at the weights. */
    record ConvWeightGradient(Convolution geometry) implements Op {}

    /** An operation that a backend may run as one kernel, or replace by its expansion. */
    sealed interface Coarse extends Op {
        /** The same value in simpler operations. */
        Node expand(List<Node> operands);
    }

    /** Its operand, through which no gradient flows. */
    record StopGradient() implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            return operands.get(0);
        }
    }

    /** Of (x {@code [b, n]}, weights {@code [n, m]}, bias {@code [m]}): the product plus the bias, activated. */
    record Dense(Activation activation) implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            Node product = operands.get(0).matMul(operands.get(1));
            return activation.apply(product.plus(operands.get(2).repeatRows(product.dim(0))));
        }
    }

    /** Of (an activation's output, the gradient there): the gradient at its input. */
    record ActivationGradient(Activation activation) implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            return activation.backward(operands.get(0), operands.get(1));
        }
    }

    /**
     * Of (x {@code [b, n]}, gain {@code [n]}, bias {@code [n]}): each row less its mean and over its {@link #deviations deviation},
     * times the gain, plus the bias, activated (Ba et al., 2016).
     */
    record LayerNorm(Activation activation) implements Coarse {
        /** Added to each row's variance. */
        public static final float EPSILON = 1e-5f;

        /** The root of each row's variance plus {@link #EPSILON}, repeated to the shape of {@code x}. */
        public static Node deviations(Node x) {
            return centred(x).square().mean(1).plus(EPSILON).sqrt().repeatColumns(x.dim(1));
        }

        @Override
        public Node expand(List<Node> operands) {
            int rows = operands.get(0).dim(0);
            return activation.apply(scores(operands.get(0))
                    .times(operands.get(1).repeatRows(rows))
                    .plus(operands.get(2).repeatRows(rows)));
        }

        private static Node scores(Node x) {
            return centred(x).dividedBy(deviations(x));
        }

        private static Node centred(Node x) {
            return x.minus(x.mean(1).repeatColumns(x.dim(1)));
        }
    }

    /** Of (x, gain, gradient at a {@link LayerNorm}'s output before activation): the gradient at x. */
    record LayerNormGradient() implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            Node x = operands.get(0);
            Node scores = LayerNorm.scores(x);
            Node atScores = operands.get(2).times(operands.get(1).repeatRows(x.dim(0)));
            Node along = scores.times(atScores.times(scores).mean(1).repeatColumns(x.dim(1)));
            return LayerNorm.centred(atScores).minus(along).dividedBy(LayerNorm.deviations(x));
        }
    }

    /** The logarithm of the softmax of each row of a matrix. */
    record LogSoftmax() implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            Node x = operands.get(0);
            Node shifted = x.minus(x.rowMax().repeatColumns(x.dim(1)));
            return shifted.minus(shifted.exp().sum(1).log().repeatColumns(x.dim(1)));
        }
    }

    /** Of (finite matrix {@code [b, n]}, integers {@code [b]}): the element that each names in its row, {@code [b]}. */
    record Pick() implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            Node x = operands.get(0);
            return x.times(operands.get(1).oneHot(x.dim(1))).sum(1);
        }
    }

    /**
     * Of (matrix {@code [n, m]}, integers {@code [n]}): the sum of the rows that name each of {@code count} rows, {@code [count, m]}. It is
     * the gradient of {@link Rows}.
     */
    record Scatter(int count) implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            return Node.of(new MatMul(true, false), operands.get(1).oneHot(count), operands.get(0));
        }
    }

    /** The sum of the squares of all elements, a scalar. */
    record SumOfSquares() implements Coarse {
        @Override
        public Node expand(List<Node> operands) {
            return operands.get(0).square().sum();
        }
    }
}
