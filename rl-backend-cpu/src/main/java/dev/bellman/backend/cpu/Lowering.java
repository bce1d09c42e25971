package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns each operation into steps. */
final class Lowering {
    private final Program program;
    private final Values values;
    private final Fusion fusion;
    private final Repeats repeats;

    Lowering(Program program, Values values, Fusion fusion, Repeats repeats) {
        this.repeats = repeats;
        this.program = program;
        this.values = values;
        this.fusion = fusion;
    }

    /** Adds the steps that fill {@code node}'s place from those of its operands. */
    void lower(Node node) {
        Node first = node.operand(0);
        if (node.type() == DataType.FLOAT) {
            lower(node, values.floats(node), Span.NONE);
        } else if (node.op() instanceof Op.Transpose(List<Integer> axes)) {
            Copies.raw(
                    program,
                    values.slot(first),
                    Layout.of(first.shape()).transpose(axes),
                    values.slot(node).get());
        } else {
            Reductions.argMax(
                    program,
                    values.floats(first),
                    first.dim(-1),
                    values.slot(node).get().ints());
        }
    }

    /** Only the operations that {@link Fusion} lets another absorb are given an {@code epilogue}. */
    private void lower(Node node, float[] y, Span epilogue) {
        Shape shape = node.shape();
        Shape first = node.operand(0).shape();
        switch (node.op()) {
            case Op.Unary op -> each(node, Elementwise.unary(program.kernels(), op, in(node, 0), y));
            case Op.Binary op ->
                fusion.absorbedBy(node)
                        .ifPresentOrElse(
                                scatter -> scatter(scatter, in(node, 0), y),
                                () -> each(
                                        node, Elementwise.binary(program.kernels(), op, in(node, 0), in(node, 1), y)));
            case Op.Select _ ->
                each(node, Elementwise.select(program.kernels(), in(node, 0), in(node, 1), in(node, 2), y));
            case Op.ActivationGradient(Activation activation) -> backward(node, activation, y);
            case Op.ToFloat(float scale) -> convert(node, scale, y);
            case Op.Transpose(List<Integer> axes) ->
                Copies.add(program, in(node, 0), Layout.of(first).transpose(axes), y, Layout.of(shape));
            case Op.Broadcast _ -> Copies.broadcast(program, in(node, 0), first, y, shape);
            case Op.Slice slice ->
                Copies.add(
                        program,
                        in(node, 0),
                        Layout.of(first).slice(1, slice.from(), shape.dim(1)),
                        y,
                        Layout.of(shape));
            case Op.Concat _ -> {
                int column = 0;
                for (Node piece : fusion.pieces(node)) {
                    Copies.add(
                            program,
                            values.floats(piece),
                            Layout.of(piece.shape()),
                            y,
                            Layout.of(shape).slice(1, column, piece.dim(1)));
                    column += piece.dim(1);
                }
            }
            case Op.Sum(int axis) -> Reductions.sum(program, in(node, 0), first, axis, y);
            case Op.Max _ -> Reductions.max(program, in(node, 0), shape.size(), first.dim(-1), y);
            case Op.LogSoftmax _ -> Reductions.logSoftmax(program, in(node, 0), shape.dim(0), shape.dim(1), y);
            case Op.LayerNorm(Activation activation) ->
                new LayerNorm(program, in(node, 0), shape, in(node, 1))
                        .forward(in(node, 2), y, Elementwise.activate(program.kernels(), activation, y));
            case Op.LayerNormGradient _ ->
                new LayerNorm(program, in(node, 0), shape, in(node, 1)).gradient(in(node, 2), y);
            case Op.SumOfSquares _ -> Reductions.sumOfSquares(program, in(node, 0), first.size(), y);
            case Op.OneHot(int count) -> Lookups.oneHot(program, values.slot(node.operand(0)), count, y);
            case Op.Rows _ -> Lookups.rows(program, in(node, 0), first, values.slot(node.operand(1)), shape.dim(0), y);
            case Op.Scatter _ -> scatter(node, null, y);

            case Op.Pick _ -> Lookups.pick(program, in(node, 0), first.dim(1), values.slot(node.operand(1)), y);
            case Op.MatMul(boolean left, boolean right) ->
                GemmLayouts.add(
                        program,
                        matrix(node, 0, left),
                        matrix(node, 1, right),
                        isSparse(node.operand(0)),
                        null,
                        y,
                        epilogue);
            case Op.Dense(Activation activation) ->
                GemmLayouts.add(
                        program,
                        matrix(node, 0, false),
                        matrix(node, 1, false),
                        isSparse(node.operand(0)),
                        in(node, 2),
                        y,
                        Elementwise.activate(program.kernels(), activation, y));
            case Op.Conv(Convolution geometry, Activation activation) ->
                Convolutions.add(
                        program,
                        geometry,
                        repeats.windows(node),
                        convolution -> convolution.forward(
                                values.images(node.operand(0)),
                                in(node, 1),
                                in(node, 2),
                                y,
                                Elementwise.activate(program.kernels(), activation, y)));
            case Op.ConvImageGradient(Convolution geometry) ->
                Convolutions.add(
                        program,
                        geometry,
                        repeats.windows(node),
                        convolution -> convolution.imageGradient(in(node, 0), in(node, 1), y, epilogue));
            case Op.ConvWeightGradient(Convolution geometry) ->
                Convolutions.add(
                        program,
                        geometry,
                        repeats.windows(node),
                        convolution ->
                                convolution.weightGradient(values.images(node.operand(0)), in(node, 1), y, epilogue));
            case Op.Input _, Op.Read _, Op.Constant _, Op.Reshape _, Op.StopGradient _, Op.ArgMax _ ->
                throw new AssertionError(node.op());
        }
    }

    private void scatter(Node node, float @Nullable [] start, float[] y) {
        int size = node.shape().size();
        if (start == null) {
            program.addElements(size, Elementwise.CYCLES, (from, to) -> Arrays.fill(y, from, to, 0));
        } else if (start != y) {
            Copies.add(program, start, y, size);
        }
        Lookups.scatter(program, in(node, 0), node.operand(0).shape(), values.slot(node.operand(1)), node.dim(0), y);
    }

    private void backward(Node node, Activation activation, float[] gradient) {
        Optional<Node> product = fusion.absorbedBy(node);
        if (product.isPresent()) {
            lower(product.get(), gradient, Elementwise.backward(activation, in(node, 0), gradient, gradient));
        } else {
            each(node, Elementwise.backward(activation, in(node, 0), in(node, 1), gradient));
        }
    }

    /** The frames of a conversion that its users, all convolutions, can do an image at a time. */
    Optional<ChannelsLast> frames(Node node) {
        return node.op() instanceof Op.ToFloat(float scale) && fusion.onlyConvolved(node)
                ? planes(node, scale)
                        .filter(planes -> planes.stackSize() == node.shape().size() / node.dim(0))
                : Optional.empty();
    }

    /** If a node converts frames, adds the steps that number their windows. */
    void numberWindows(Node node) {
        if (node.op() instanceof Op.ToFloat(float scale)) {
            Node source = fusion.absorbedBy(node).orElse(node).operand(0);
            if (source.type() == DataType.BYTE) {
                repeats.addNumbering(program, node, new Frames(values.slot(source), layout(node), scale));
            }
        }
    }

    private void convert(Node node, float scale, float[] y) {
        Node source = fusion.absorbedBy(node).orElse(node).operand(0);
        Shape shape = fusion.absorbedBy(node).orElse(node).shape();
        planes(node, scale)
                .ifPresentOrElse(
                        planes -> planes.add(program, y),
                        () -> Copies.convert(
                                program, values.slot(source), source.type(), layout(node), scale, y, shape));
    }

    private Optional<ChannelsLast> planes(Node conversion, float scale) {
        Node source = fusion.absorbedBy(conversion).orElse(conversion).operand(0);
        return source.type() == DataType.BYTE
                ? ChannelsLast.of(program.kernels(), values.slot(source), layout(conversion), scale)
                : Optional.empty();
    }

    /** Where a conversion finds its elements, through the transpose that it may have absorbed. */
    private Layout layout(Node conversion) {
        Node inner = fusion.absorbedBy(conversion).orElse(conversion);
        Layout plain = Layout.of(inner.operand(0).shape());
        return inner.op() instanceof Op.Transpose(List<Integer> axes) ? plain.transpose(axes) : plain;
    }

    private boolean isSparse(Node node) {

        return switch (fusion.owner(node).op()) {
            case Op.Dense(Activation activation) -> activation == Activation.RELU;
            case Op.Conv(Convolution _, Activation activation) -> activation == Activation.RELU;
            case Op.ActivationGradient(Activation activation) -> activation == Activation.RELU;
            case Op.OneHot _ -> true;
            default -> false;
        };
    }

    private void each(Node node, Span span) {
        program.addElements(node.shape().size(), Elementwise.CYCLES, span);
    }

    private float[] in(Node node, int operand) {
        return values.floats(node.operand(operand));
    }

    private GemmLayouts.Operand matrix(Node node, int operand, boolean transposed) {
        return new GemmLayouts.Operand(in(node, operand), node.operand(operand).shape(), transposed);
    }
}
