package dev.bellman.backend.onnx;

import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Element-wise arithmetic that puts off repeating a value and multiplying it by a constant, each a launch on a GPU. */
final class Compacts {
    /**
     * The value called {@code name}, which has {@code shape}, times {@code factor}. ONNX's broadcasting stretches it to its
     * node's shape, and a matrix product takes the factor at no cost.
     */
    record Compact(String name, Shape shape, double factor) {
        Compact(String name, Shape shape) {
            this(name, shape, 1);
        }
    }

    /** A factor further from 1 is applied at once, so that nothing overflows for want of it. */
    private static final double FACTOR_LIMIT = 1e6;

    private final OnnxGraph graph;
    private final String one;

    Compacts(OnnxGraph graph) {
        this.graph = graph;
        this.one = graph.constant(Tensor.scalar(1));
    }

    Compact scalar(double value) {
        return new Compact(one, Shape.SCALAR, value);
    }

    boolean isConstant(Compact value) {
        return value.name().equals(one);
    }

    /** The same value with a factor of 1. */
    Compact plain(Compact value) {
        if (value.factor() == 1) {
            return value;
        }
        Compact factor = new Compact(graph.constant(Tensor.scalar(value.factor())), Shape.SCALAR);
        return isConstant(value) ? factor : apply("Mul", new Compact(value.name(), value.shape()), factor);
    }

    /** The same value in the whole of {@code shape}. */
    Compact stretch(Compact value, Shape shape) {
        if (value.shape().equals(shape)) {
            return value;
        }
        return value.shape().size() == shape.size() && !isConstant(value)
                ? new Compact(graph.reshape(value.name(), value.shape(), shape), shape, value.factor())
                : new Compact(graph.expand(plain(value).name(), shape), shape);
    }

    Compact times(Compact value, double factor) {
        if (isConstant(value)) {
            return scalar((float) (value.factor() * factor));
        }
        return isModerate(value.factor() * factor)
                ? new Compact(value.name(), value.shape(), value.factor() * factor)
                : apply("Mul", value, scalar(factor));
    }

    Compact times(Compact a, Compact b) {
        if (isConstant(a) || isConstant(b)) {
            return isConstant(b) ? times(a, b.factor()) : times(b, a.factor());
        }
        if (!a.shape().equals(b.shape())) {
            return apply("Mul", a, b);
        }
        return times(
                apply("Mul", new Compact(a.name(), a.shape()), new Compact(b.name(), b.shape())),
                a.factor() * b.factor());
    }

    Compact apply(String operator, Compact... operands) {
        List<Compact> inputs = Stream.of(operands).map(this::plain).toList();
        String name = graph.elementWise(
                operator,
                inputs.stream().map(Compact::name).toList(),
                input -> inputs.contains(new Compact(input, Shape.SCALAR)));
        return new Compact(name, inputs.stream().map(Compact::shape).reduce(Shape.SCALAR, Compacts::stretched));
    }

    private static boolean isModerate(double factor) {
        return Math.abs(factor) < FACTOR_LIMIT && Math.abs(factor) > 1 / FACTOR_LIMIT;
    }

    private static Shape stretched(Shape a, Shape b) {
        if (a.rank() != b.rank()) {
            return a.rank() == 0 ? b : a;
        }
        return Shape.of(IntStream.range(0, a.rank())
                .map(axis -> Math.max(a.dim(axis), b.dim(axis)))
                .toArray());
    }
}
