package dev.bellman.testkit;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A graph for every operation and update, at shapes that leave a remainder for any vector width or tile. */
final class GraphCases {
    private static final List<Shape> SHAPES =
            List.of(Shape.SCALAR, Shape.of(1), Shape.of(17), Shape.of(3, 43), Shape.of(2, 1, 5, 7), Shape.of(33, 131));
    /** The rows, inner extent and columns of products. */
    private static final int[][] PRODUCTS = {
        {1, 1, 1},
        {1, 4, 64},
        {5, 3, 1},
        {7, 1, 17},
        {3, 65, 2},
        {13, 31, 67},
        {64, 16, 32},
        {9, 300, 130},
        {270, 5, 19}
    };

    private static final List<Convolution> CONVOLUTIONS = List.of(
            new Convolution(Shape.of(1, 1, 1, 1), Shape.of(1, 1, 1, 1), 1, 1, 0, 0),
            new Convolution(Shape.of(2, 5, 7, 3), Shape.of(3, 3, 3, 5), 1, 1, 0, 0),
            new Convolution(Shape.of(3, 9, 8, 2), Shape.of(3, 2, 2, 17), 2, 3, 1, 0),
            new Convolution(Shape.of(1, 6, 10, 1), Shape.of(1, 2, 1, 3), 3, 4, 0, 2),
            new Convolution(Shape.of(2, 3, 2, 19), Shape.of(5, 3, 19, 2), 1, 1, 2, 1),
            new Convolution(Shape.of(2, 22, 21, 4), Shape.of(8, 8, 4, 32), 4, 4, 0, 0),
            new Convolution(Shape.of(2, 4, 4, 16), Shape.of(4, 4, 16, 33), 2, 2, 0, 0));

    private final Map<String, Function<Sample, Graph>> cases = new LinkedHashMap<>();

    private GraphCases() {
        elementWise();
        edgeValues();
        layout();
        reductions();
        layerNorms();
        products();
        convolutions();
        updates();
    }

    /** The cases by name. */
    static Map<String, Function<Sample, Graph>> all() {
        return new GraphCases().cases;
    }

    private void elementWise() {
        for (Op.Unary op : Op.Unary.values()) {
            boolean positive = op == Op.Unary.SQRT || op == Op.Unary.LOG;
            eachShape(op.name(), (s, shape) -> Node.of(op, positive ? s.positive(shape.dims()) : s.floats(shape)));
        }
        for (Op.Binary op : Op.Binary.values()) {
            eachShape(op.name(), (s, shape) -> Node.of(op, s.floats(shape), s.positive(shape.dims())));
            eachShape(
                    op + " of a broadcast scalar",
                    (s, shape) -> Node.of(op, s.scalar(0.5).broadcast(shape), s.positive(shape.dims())));
            add(
                    op + " of broadcast rows and columns",
                    s -> Graph.of(
                            Node.of(op, s.floats(5, 19), s.positive(19).repeatRows(5)),
                            Node.of(op, s.floats(5).repeatColumns(19), s.positive(5, 19)),
                            Node.of(
                                    op,
                                    s.floats(5).repeatColumns(19),
                                    s.positive(19).repeatRows(5)),
                            Node.of(
                                    op,
                                    s.floats(5, 19).filled(3),
                                    s.positive(19).repeatRows(5))));
        }
        for (Activation activation : Activation.values()) {
            eachShape(
                    "gradient of " + activation,
                    (s, shape) -> Node.of(new Op.ActivationGradient(activation), s.floats(shape), s.floats(shape)));
        }
        eachShape("select", (s, shape) -> s.floats(shape).floor().select(s.floats(shape), s.floats(shape)));
        eachShape("select between constants", (s, shape) -> {
            Node x = s.floats(shape);
            return x.greater(0).select(x.filled(2), x.filled(-3));
        });
        eachShape("bytes to floats", (s, shape) -> s.bytes(shape.dims()).toFloat(1.0 / 255));
        eachShape(
                "integers to floats",
                (s, shape) -> s.ints(100_000, shape.dims()).toFloat());
        eachShape("stop gradient", (s, shape) -> s.floats(shape).stopGradient());
        eachShape("a value with several users", (s, shape) -> {
            Node shared = s.floats(shape).tanh();
            return shared.square().plus(shared.exp()).times(shared.abs());
        });
    }

    private void edgeValues() {
        float nan = Float.NaN;
        float infinity = Float.POSITIVE_INFINITY;
        add("MIN and MAX pass NaN on", s -> {
            Node x = s.row(nan, 1, nan, -infinity);
            Node y = s.row(1, nan, nan, infinity);
            return Graph.of(x.min(y), x.max(y), x.max(0), x.clip(-1, 1), x.greater(y));
        });
        add(
                "activations pass NaN on",
                s -> outputs(Stream.of(Activation.values())
                        .map(activation ->
                                Node.of(new Op.Dense(activation), s.row(nan, 1), s.floats(2, 3), s.floats(3)))));
        add(
                "select ignores what it does not take",
                s -> Graph.of(s.row(1, 0, -1, -0f).select(s.row(1, nan, 3, infinity), s.row(nan, 2, infinity, 4))));
        add(
                "equal values",
                s -> Graph.of(
                        s.row(1, 2, 0).greater(s.row(1, 1, -0f)),
                        s.row(1, 3, 3, 2, 3).argMax(),
                        Node.of(new Op.ActivationGradient(Activation.RELU), s.row(0, 1), s.row(5, 7)),
                        Node.of(new Op.ActivationGradient(Activation.LEAKY_RELU), s.row(0, 1), s.row(5, 7))));
        add("far from zero", s -> {
            Node x = s.row(-1e30f, -200, -30, 0, 30, 200, 1e30f);
            return Graph.of(
                    x.sigmoid(),
                    x.tanh(),
                    x.floor(),
                    s.row(-1e30f, -200, 0, 200).exp(),
                    s.row(0, 1e-30f, 1e30f).log(),
                    s.row(0, 4).sqrt());
        });
        add("softmax of large and masked scores", s -> {
            Node masked = s.row(5, 1, 2).masked(s.given(Tensor.ofBytes(Shape.of(1, 3), new byte[] {0, 1, 1})));
            return Graph.of(
                    s.row(1000, 999, -1000).logSoftmax(), masked.logSoftmax(), masked.softmax(), masked.argMax());
        });
        add(
                "largest of negative values",
                s -> Graph.of(s.row(-3, -1, -2).rowMax(), s.row(-3, -1, -2).argMax()));
    }

    private void layout() {
        add(
                "constants",
                s -> Graph.of(
                        Node.scalar(1.5),
                        Node.constant(Tensor.ofBytes(Shape.of(3), new byte[] {0, 127, -1}))
                                .toFloat(),
                        s.floats(2, 3).pick(Node.constant(Tensor.ofInts(Shape.of(2), 2, 0))),
                        s.floats(2).plus(Node.constant(Tensor.ofFloats(Shape.of(2), 1, -2)))));
        add(
                "reshape",
                s -> Graph.of(
                        s.floats(3, 4).reshape(2, 3, 2),
                        s.floats(1, 1).reshape(),
                        s.bytes(3, 5).reshape(15),
                        s.ints(9, 4).reshape(2, 2)));
        add(
                "transpose",
                s -> Graph.of(
                        s.floats(19, 35).transpose(1, 0),
                        s.floats(3, 4).transpose(0, 1),
                        s.floats(2, 3, 5, 7).transpose(3, 0, 2, 1),
                        s.floats(2, 3, 5).transpose(1, 0, 2),
                        s.ints(99, 3, 1, 5).transpose(2, 0, 1),
                        s.bytes(3, 5, 7).transpose(1, 2, 0),
                        s.bytes(3, 4, 9, 11).transpose(0, 2, 3, 1).toFloat(1.0 / 255),
                        s.bytes(3, 4, 9, 11).toFloat(1.0 / 255).transpose(0, 2, 3, 1)));
        add(
                "broadcast",
                s -> Graph.of(
                        s.floats().broadcast(Shape.of(3, 7)),
                        s.floats(17).repeatRows(3),
                        s.floats(3).repeatColumns(17),
                        s.floats(1, 3, 1, 2).broadcast(Shape.of(2, 3, 5, 2)),
                        s.floats(5).repeatRows(3).repeatColumns(2).exp().sum(0),
                        s.floats(5).repeatRows(3).reshape(15),
                        s.floats(5).repeatRows(3).matMul(s.floats(5).repeatColumns(2))));
        add(
                "concat",
                s -> Graph.of(
                        s.floats(1, 1).concat(s.floats(1, 1)), s.floats(5, 17).concat(s.floats(5, 3))));
        add(
                "slice",
                s -> Graph.of(
                        s.floats(5, 21).slice(0, 1),
                        s.floats(5, 21).slice(2, 19),
                        s.floats(1, 3).slice(0, 3)));
        add(
                "one-hot",
                s -> Graph.of(
                        s.ints(1, 1).oneHot(1),
                        s.ints(19, 7).oneHot(19),
                        s.ints(3, 2, 5).oneHot(3),
                        s.ints(4).oneHot(4)));
        add(
                "rows",
                s -> Graph.of(
                        s.floats(1, 1).rows(s.ints(1, 1)),
                        s.floats(5, 19).rows(s.ints(5, 11)),
                        s.floats(7, 1).rows(s.ints(7, 37)),
                        s.floats(9, 4).rows(s.ints(9, 3)),
                        s.floats(40, 67).rows(s.ints(40, 1500))));
        add(
                "scatter",
                s -> outputs(Stream.of(new int[][] {{1, 1, 1}, {37, 1, 7}, {3, 4, 9}, {11, 19, 5}, {1500, 67, 40}})
                        .map(p -> s.positive(p[0], p[1]).scatter(s.ints(p[2], p[0]), p[2]))));
        add("sums of scatters", s -> {
            UnaryOperator<Node> added = x -> x.plus(s.positive(11, 19).scatter(s.ints(5, 11), 5));
            Node kept = added.apply(added.apply(s.positive(5, 19)));
            Node shared = s.positive(11, 19).scatter(s.ints(5, 11), 5);
            return Graph.of(
                    kept,
                    added.apply(added.apply(kept)),
                    added.apply(kept.filled(2)),
                    kept.filled(2),
                    added.apply(s.variable(1, 2, kept.shape()).read()),
                    added.apply(shared.plus(shared)));
        });
        add("concats of concats", s -> {
            Node x = s.floats(5, 3);
            Node shared = x.concat(s.floats(5, 17));
            return Graph.of(
                    shared,
                    x.concat(shared.concat(x)).concat(s.floats(5, 1).concat(shared)),
                    Node.stacked(List.of(x, s.floats(2, 3), x.exp())));
        });
        add("a graph thousands of nodes deep", s -> {
            Node step = s.floats(2, 3);
            Node x = step;
            for (int i = 0; i < 1500; i++) {
                x = x.tanh().minus(step).negate().times(0.5);
            }
            return Graph.of(x);
        });
        add(
                "pick",
                s -> Graph.of(
                        s.floats(1, 1).pick(s.ints(1, 1)),
                        s.floats(19, 5).pick(s.ints(5, 19)),
                        s.floats(7, 3).pick(s.floats(7, 3).argMax())));
    }

    private void reductions() {
        List<Shape> shapes = SHAPES.stream().filter(shape -> shape.rank() > 0).toList();
        // Positive terms, since a lone sum that cancels has nothing to measure its error by.
        add(
                "sum",
                s -> outputs(shapes.stream()
                        .flatMap(shape -> IntStream.range(0, shape.rank())
                                .mapToObj(axis -> s.positive(shape.dims()).sum(axis)))));
        add("max", s -> outputs(shapes.stream().map(shape -> s.floats(shape).rowMax())));
        add("arg max", s -> outputs(shapes.stream().map(shape -> s.floats(shape).argMax())));
        add(
                "log-softmax",
                s -> Graph.of(
                        s.floats(1, 1).logSoftmax(),
                        s.floats(19, 2).logSoftmax(),
                        s.floats(3, 35).logSoftmax()));
        eachShape("sum of squares", (s, shape) -> s.floats(shape).sumOfSquares());
    }

    private void layerNorms() {
        List<Shape> shapes =
                List.of(Shape.of(2, 1), Shape.of(7, 5), Shape.of(1, 16), Shape.of(3, 43), Shape.of(70, 256));
        for (Activation activation : Activation.values()) {
            add(
                    "layer norm with " + activation,
                    s -> outputs(shapes.stream()
                            .map(shape -> Node.of(
                                    new Op.LayerNorm(activation),
                                    s.floats(shape),
                                    s.floats(shape.dim(1)),
                                    s.floats(shape.dim(1))))));
        }
        add(
                "layer norm's gradient",
                s -> outputs(shapes.stream()
                        .map(shape -> Node.of(
                                new Op.LayerNormGradient(),
                                s.floats(shape),
                                s.floats(shape.dim(1)),
                                s.floats(shape)))));
        add(
                "layer norm of rows that barely vary or lie far from zero",
                s -> outputs(Stream.of(
                                s.floats(3, 32).times(1e-3),
                                s.row(3, 3, 3, 3),
                                s.row(3000.25f, 3001.5f, 3003, 3004.25f))
                        .map(x -> Node.of(
                                new Op.LayerNorm(Activation.IDENTITY), x, s.floats(x.dim(1)), s.floats(x.dim(1))))));
    }

    private void products() {
        for (boolean left : new boolean[] {false, true}) {
            for (boolean right : new boolean[] {false, true}) {
                Op op = new Op.MatMul(left, right);
                add(
                        op.toString(),
                        s -> outputs(Stream.of(PRODUCTS)
                                .map(p -> Node.of(
                                        op,
                                        left ? s.floats(p[1], p[0]) : s.floats(p[0], p[1]),
                                        right ? s.floats(p[2], p[1]) : s.floats(p[1], p[2])))));
            }
        }
        for (Activation activation : Activation.values()) {
            add(
                    "dense with " + activation,
                    s -> outputs(Stream.of(PRODUCTS)
                            .map(p -> Node.of(
                                    new Op.Dense(activation),
                                    s.floats(p[0], p[1]),
                                    weights(s, Shape.of(p[1], p[2])),
                                    s.floats(p[2])))));
        }
    }

    private void convolutions() {
        for (Activation activation : Activation.values()) {
            add(
                    "convolution with " + activation,
                    s -> outputs(CONVOLUTIONS.stream().map(c -> convolve(s, c, activation, s.floats(c.images())))));
        }
        add(
                "convolution's image gradient",
                s -> outputs(CONVOLUTIONS.stream()
                        .map(c -> Node.of(new Op.ConvImageGradient(c), s.floats(c.weights()), s.floats(c.output())))));
        add(
                "convolution's weight gradient",
                s -> outputs(CONVOLUTIONS.stream()
                        .map(c -> Node.of(new Op.ConvWeightGradient(c), s.floats(c.images()), s.floats(c.output())))));
        add("convolutions of stacked frames, forward and back", s -> {
            Node frames = s.bytes(3, 4, 13, 11).transpose(0, 2, 3, 1).toFloat(1.0 / 255);
            Convolution first = new Convolution(frames.shape(), Shape.of(4, 4, 4, 6), 2, 2, 0, 0);
            Convolution second = new Convolution(first.output(), Shape.of(3, 3, 6, 5), 1, 1, 0, 0);
            Node hidden = convolve(s, first, Activation.TANH, frames);
            Node output = convolve(s, second, Activation.IDENTITY, hidden);
            Node back = Node.of(
                    new Op.ActivationGradient(Activation.TANH),
                    hidden,
                    Node.of(new Op.ConvImageGradient(second), output.operand(1), output));
            return Graph.of(
                    output.flatten(),
                    Node.of(new Op.ConvWeightGradient(second), hidden, output),
                    Node.of(new Op.ConvWeightGradient(first), frames, back),
                    back.reshape(back.shape().size() / 6, 6).sum(0));
        });
    }

    private void updates() {
        eachUpdate("assign", (s, d) -> new Update.Assign(d.weights(), d.gradient()));
        eachUpdate("momentum", (s, d) -> new Update.Momentum(d, moment(s, d, -1), 0.9f));
        for (boolean inside : new boolean[] {false, true}) {
            String name = "RMSProp with epsilon " + (inside ? "inside" : "outside") + " the root";
            eachUpdate(name, (s, d) -> new Update.RmsProp(d, moment(s, d, 1), Optional.empty(), 0.9, 0.1f, inside));
            eachUpdate(
                    "centred " + name,
                    (s, d) -> new Update.RmsProp(d, moment(s, d, 1), Optional.of(moment(s, d, -1)), 0.9, 0.1f, inside));
        }
        eachUpdate("Adam", (s, d) -> new Update.Adam(d, moment(s, d, -1), moment(s, d, 1), 0.8, 0.95, s.scalar(0.1)));
    }

    /** Each gradient reads the weights that its update changes, and so does an output. */
    private void eachUpdate(String name, BiFunction<Sample, Update.Descent, Update> update) {
        add(name, s -> {
            List<Update.Descent> descents = SHAPES.stream()
                    .map(shape -> s.variable(1, 2, shape))
                    .map(weights -> new Update.Descent(
                            weights, s.floats(weights.shape()).times(weights.read()), s.scalar(0.5), s.scalar(0.1)))
                    .toList();
            return new Graph(
                    descents.stream()
                            .map(descent -> descent.weights().read().negate())
                            .toList(),
                    descents.stream().map(descent -> update.apply(s, descent)).toList());
        });
    }

    private static Variable moment(Sample sample, Update.Descent descent, double low) {
        return sample.variable(low, low + 1.5, descent.weights().shape());
    }

    private static Node weights(Sample sample, Shape shape) {
        double bound = Math.sqrt((double) shape.dim(-1) / shape.size());
        return sample.variable(-bound, bound, shape).read();
    }

    private static Node convolve(Sample sample, Convolution geometry, Activation activation, Node images) {
        return Node.of(
                new Op.Conv(geometry, activation),
                images,
                weights(sample, geometry.weights()),
                sample.floats(geometry.weights().dim(3)));
    }

    private void eachShape(String name, BiFunction<Sample, Shape, Node> output) {
        add(name, s -> outputs(SHAPES.stream().map(shape -> output.apply(s, shape))));
    }

    private void add(String name, Function<Sample, Graph> graph) {
        cases.put(name, graph);
    }

    private static Graph outputs(Stream<Node> nodes) {
        return new Graph(nodes.toList(), List.of());
    }
}
