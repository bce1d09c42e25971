package dev.bellman.api.graph;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * An immutable value in a graph: an operation and its operands. Types and shapes are checked when a node is made, and
 * nothing broadcasts by itself, so {@code [b] - [b, 1]} is an {@link IllegalArgumentException}. Nodes are equal only to
 * themselves. {@link Op} defines what each method computes.
 */
public final class Node {
    private final Op op;
    private final List<Node> operands;
    private final Signature signature;

    private Node(Op op, List<Node> operands) {
        this.op = op;
        this.operands = operands;
        this.signature = Signature.of(op, operands);
    }

    public static Node of(Op op, Node... operands) {
        return new Node(op, List.of(operands));
    }

    public static Node input(String name, DataType type, Shape shape) {
        return of(new Op.Input(name, type, shape));
    }

    /** An input of floats; a scalar if no extents are given. */
    public static Node input(String name, int... dims) {
        return input(name, DataType.FLOAT, Shape.of(dims));
    }

    public static Node constant(Tensor value) {
        return of(new Op.Constant(value.copy()));
    }

    public static Node scalar(double value) {
        return constant(Tensor.scalar(value));
    }

    public Op op() {
        return op;
    }

    public List<Node> operands() {
        return operands;
    }

    public Node operand(int index) {
        return operands.get(index);
    }

    public DataType type() {
        return signature.type();
    }

    public Shape shape() {
        return signature.shape();
    }

    public int dim(int axis) {
        return shape().dim(axis);
    }

    public Node negate() {
        return of(Op.Unary.NEGATE, this);
    }

    public Node abs() {
        return of(Op.Unary.ABS, this);
    }

    public Node sqrt() {
        return of(Op.Unary.SQRT, this);
    }

    public Node exp() {
        return of(Op.Unary.EXP, this);
    }

    public Node log() {
        return of(Op.Unary.LOG, this);
    }

    public Node sigmoid() {
        return of(Op.Unary.SIGMOID, this);
    }

    public Node tanh() {
        return of(Op.Unary.TANH, this);
    }

    public Node floor() {
        return of(Op.Unary.FLOOR, this);
    }

    public Node square() {
        return times(this);
    }

    public Node plus(Node other) {
        return of(Op.Binary.ADD, this, other);
    }

    public Node plus(double value) {
        return plus(filled(value));
    }

    public Node minus(Node other) {
        return of(Op.Binary.SUBTRACT, this, other);
    }

    public Node minus(double value) {
        return minus(filled(value));
    }

    public Node times(Node other) {
        return of(Op.Binary.MULTIPLY, this, other);
    }

    public Node times(double value) {
        return times(filled(value));
    }

    public Node dividedBy(Node other) {
        return of(Op.Binary.DIVIDE, this, other);
    }

    public Node min(Node other) {
        return of(Op.Binary.MIN, this, other);
    }

    public Node min(double value) {
        return min(filled(value));
    }

    public Node max(Node other) {
        return of(Op.Binary.MAX, this, other);
    }

    public Node max(double value) {
        return max(filled(value));
    }

    public Node clip(double low, double high) {
        return max(low).min(high);
    }

    public Node greater(Node other) {
        return of(Op.Binary.GREATER, this, other);
    }

    public Node greater(double value) {
        return greater(filled(value));
    }

    /** Takes {@code ifTrue} where this is not 0, and {@code ifFalse} elsewhere. */
    public Node select(Node ifTrue, Node ifFalse) {
        return of(new Op.Select(), this, ifTrue, ifFalse);
    }

    public Node stopGradient() {
        return of(new Op.StopGradient(), this);
    }

    /** These elements, of any type, as floats. */
    public Node toFloat() {
        return type() == DataType.FLOAT ? this : toFloat(1);
    }

    /** These elements, of any type, as floats times {@code scale}. */
    public Node toFloat(double scale) {
        return type() == DataType.FLOAT ? times(scale) : of(new Op.ToFloat((float) scale), this);
    }

    public Node reshape(Shape shape) {
        return shape.equals(shape()) ? this : of(new Op.Reshape(shape), this);
    }

    public Node reshape(int... dims) {
        return reshape(Shape.of(dims));
    }

    /** A matrix with one row for each index of the first axis. */
    public Node flatten() {
        return reshape(dim(0), shape().size() / dim(0));
    }

    public Node transpose(int... axes) {
        return of(new Op.Transpose(Arrays.stream(axes).boxed().toList()), this);
    }

    public Node broadcast(Shape shape) {
        return shape.equals(shape()) ? this : of(new Op.Broadcast(shape), this);
    }

    /** A constant of this node's shape. */
    public Node filled(double value) {
        return scalar(value).broadcast(shape());
    }

    /** This tensor {@code count} times along a new first axis: {@code [n]} to {@code [count, n]}. */
    public Node repeatRows(int count) {
        return reshape(shape().prepend(1)).broadcast(shape().prepend(count));
    }

    /** Each element {@code count} times along a new last axis: {@code [b]} to {@code [b, count]}. */
    public Node repeatColumns(int count) {
        return reshape(shape().append(1)).broadcast(shape().append(count));
    }

    public Node concat(Node right) {
        return of(new Op.Concat(), this, right);
    }

    /** Matrices side by side. Many are better joined this way than one by one, which may copy the first again for each. */
    public static Node sideBySide(List<Node> matrices) {
        int half = matrices.size() / 2;
        return half == 0
                ? matrices.get(0)
                : sideBySide(matrices.subList(0, half)).concat(sideBySide(matrices.subList(half, matrices.size())));
    }

    /** Tensors that differ only in their first extent, one after another along that axis. */
    public static Node stacked(List<Node> parts) {
        Shape row = parts.get(0).shape().without(0);
        if (parts.stream().anyMatch(part -> !part.shape().without(0).equals(row))) {
            throw new IllegalArgumentException("Cannot stack " + parts);
        }
        return sideBySide(parts.stream()
                        .map(part -> part.reshape(1, part.shape().size()))
                        .toList())
                .reshape(
                        row.prepend(parts.stream().mapToInt(part -> part.dim(0)).sum()));
    }

    public Node slice(int from, int to) {
        Node slice = of(new Op.Slice(from, to), this);
        // A slice of a slice is cut from the original, so that what lies between need not be computed.
        return op instanceof Op.Slice outer ? operand(0).slice(outer.from() + from, outer.from() + to) : slice;
    }

    public Node sum(int axis) {
        return of(new Op.Sum(shape().axis(axis)), this);
    }

    /** The sum of all elements, a scalar. */
    public Node sum() {
        return reshape(shape().size()).sum(0);
    }

    public Node mean(int axis) {
        return sum(axis).times(1.0 / dim(axis));
    }

    /** The mean of all elements, a scalar. */
    public Node mean() {
        return sum().times(1.0 / shape().size());
    }

    public Node sumOfSquares() {
        return of(new Op.SumOfSquares(), this);
    }

    public Node rowMax() {
        return of(new Op.Max(), this);
    }

    public Node argMax() {
        return of(new Op.ArgMax(), this);
    }

    public Node oneHot(int count) {
        return of(new Op.OneHot(count), this);
    }

    public Node pick(Node columns) {
        return of(new Op.Pick(), this, columns);
    }

    public Node rows(Node indexes) {
        return of(new Op.Rows(), this, indexes);
    }

    public Node scatter(Node indexes, int count) {
        return of(new Op.Scatter(count), this, indexes);
    }

    public Node matMul(Node right) {
        return of(new Op.MatMul(false, false), this, right);
    }

    public Node logSoftmax() {
        return of(new Op.LogSoftmax(), this);
    }

    public Node softmax() {
        return logSoftmax().exp();
    }

    /**
     * These scores with those of illegal actions, where {@code masks} is 0, so low that they never win and have
     * probability 0. They stay finite, so that an entropy is not NaN.
     */
    public Node masked(Node masks) {
        return masks.toFloat().select(this, filled(-1e30));
    }

    @Override
    public String toString() {
        return type() + shape().toString();
    }
}
