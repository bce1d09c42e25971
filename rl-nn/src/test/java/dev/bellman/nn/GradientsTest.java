package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Backpropagation against central differences in double precision. */
class GradientsTest {
    private static final double STEP = 1e-6;

    private static final Map<String, Function<Trial, Node>> CASES = new LinkedHashMap<>();

    static {
        for (Op.Unary op : Op.Unary.values()) {
            boolean positive = op == Op.Unary.SQRT || op == Op.Unary.LOG;
            CASES.put(op.name(), t -> Node.of(op, positive ? t.variable(0.2, 2, 3, 4) : t.variable(3, 4)));
        }
        for (Op.Binary op : Op.Binary.values()) {
            CASES.put(op.name(), t -> Node.of(op, t.variable(3, 4), t.variable(0.2, 1, 3, 4)));
        }
        for (Activation a : Activation.values()) {
            CASES.put("dense " + a, t -> Node.of(new Op.Dense(a), t.variable(3, 4), t.variable(4, 2), t.variable(2)));
            CASES.put(
                    "layer norm " + a,
                    t -> Node.of(new Op.LayerNorm(a), t.variable(3, 5), t.variable(5), t.variable(5)));
            CASES.put("simple " + a, t -> a.apply(t.variable(3, 4)));
            CASES.put("slope " + a, t -> Node.of(new Op.ActivationGradient(a), t.variable(3, 4), t.variable(3, 4)));
            CASES.put(
                    "convolution " + a,
                    t -> t.convolution(new Convolution(Shape.of(2, 8, 7, 2), Shape.of(3, 2, 2, 3), 2, 3, 1, 0), a));
        }
        Convolution c = new Convolution(Shape.of(2, 6, 5, 2), Shape.of(3, 2, 2, 3), 2, 2, 0, 1);
        CASES.put(
                "image gradient",
                t -> Node.of(
                        new Op.ConvImageGradient(c),
                        t.variable(c.weights().dims()),
                        t.variable(c.output().dims())));
        CASES.put(
                "weight gradient",
                t -> Node.of(
                        new Op.ConvWeightGradient(c),
                        t.variable(c.images().dims()),
                        t.variable(c.output().dims())));
        CASES.put(
                "layer norm gradient",
                t -> Node.of(new Op.LayerNormGradient(), t.variable(3, 5), t.variable(5), t.variable(3, 5)));
        CASES.put("product", t -> t.variable(2, 3).matMul(t.variable(3, 4)));
        CASES.put("left transposed", t -> Node.of(new Op.MatMul(true, false), t.variable(3, 2), t.variable(3, 4)));
        CASES.put("right transposed", t -> Node.of(new Op.MatMul(false, true), t.variable(2, 3), t.variable(4, 3)));
        CASES.put("both transposed", t -> Node.of(new Op.MatMul(true, true), t.variable(3, 2), t.variable(4, 3)));
        CASES.put("select", t -> t.variable(6).max(0).select(t.variable(6), t.variable(6)));
        CASES.put("reshape", t -> t.variable(2, 6).reshape(3, 4));
        CASES.put("transpose", t -> t.variable(2, 3, 4).transpose(1, 2, 0));
        CASES.put("broadcast a scalar", t -> t.variable().broadcast(Shape.of(2, 3)));
        CASES.put("broadcast two axes", t -> t.variable(1, 3, 1).broadcast(Shape.of(2, 3, 4)));
        CASES.put("concat", t -> t.variable(2, 3).concat(t.variable(2, 1)));
        CASES.put("slice", t -> t.variable(2, 6).slice(1, 3));
        CASES.put("whole slice", t -> t.variable(2, 3).slice(0, 3));
        CASES.put("slice of a slice", t -> t.variable(2, 6).slice(1, 5).slice(1, 3));
        CASES.put("slices with gaps", t -> {
            Node x = t.variable(2, 9);
            return x.slice(5, 7).times(x.slice(1, 3));
        });
        CASES.put("slices that overlap", t -> {
            Node x = t.variable(2, 4);
            return x.slice(0, 3).times(x.slice(1, 4));
        });
        CASES.put("stacked", t -> Node.stacked(List.of(t.variable(2, 3), t.variable(1, 3), t.variable(4, 3))));
        CASES.put("unrolled", t -> unrolled(t, 2 * GradientSums.MANY));
        CASES.put("sum", t -> t.variable(2, 3, 4).sum(1));
        CASES.put("mean", t -> t.variable(2, 3).mean());
        CASES.put("sum of squares", t -> t.variable(2, 3).sumOfSquares());
        CASES.put("row max", t -> t.variable(2, 3, 4).rowMax());
        CASES.put("pick", t -> t.variable(3, 4).pick(ints(3, 0, 3)));
        CASES.put("pick the best", t -> t.variable(3, 4).pick(t.variable(3, 4).argMax()));
        CASES.put("rows", t -> t.variable(4, 2).rows(ints(3, 0, 3)));
        CASES.put("scatter", t -> t.variable(5, 2).scatter(ints(3, 0, 3, 1, 3), 4));
        CASES.put("softmax", t -> t.variable(3, 4).softmax());
        CASES.put(
                "read twice",
                t -> t.variable(3).times(t.variables.getFirst().read().square()));
        CASES.put("squared error", t -> Losses.squaredError(t.variable(5), t.variable(5)));
        CASES.put("huber", t -> Losses.huber(t.variable(12), t.variable(12), 0.7));
        CASES.put("cross-entropy", t -> Losses.crossEntropy(t.variable(3, 4), ints(1, 0, 3)));
        CASES.put(
                "soft cross-entropy",
                t -> Losses.crossEntropy(t.variable(3, 4), t.variable(3, 4).softmax()));
        CASES.put("dueling", t -> ValueLearning.dueling(t.variable(3, 1), t.variable(3, 4)));
        CASES.put(
                "clipped", t -> PolicyLearning.clippedLoss(t.variable(0.5, 1.5, 24), t.constant(24), Node.scalar(0.2)));
        CASES.put(
                "masked entropy",
                t -> PolicyLearning.categoricalEntropy(
                        t.variable(1, 4).masked(ints(1, 0, 1, 1).reshape(1, 4)).logSoftmax()));
        CASES.put(
                "normal density",
                t -> PolicyLearning.gaussianLogProbability(t.variable(3, 2), t.variable(3, 2), t.variable(3, 2)));
    }

    @TestFactory
    Stream<DynamicTest> matchesFiniteDifferences() {
        return CASES.entrySet().stream()
                .map(each -> dynamicTest(each.getKey(), () -> new Trial().check(each.getValue())));
    }

    @Property(seed = "1", tries = 30)
    void convolutionsOfAnyGeometryMatchFiniteDifferences(
            @ForAll @IntRange(min = 4, max = 8) int height,
            @ForAll @IntRange(min = 4, max = 8) int width,
            @ForAll @IntRange(min = 1, max = 4) int kernel,
            @ForAll @IntRange(min = 1, max = 5) int stride,
            @ForAll @IntRange(max = 2) int padding) {
        Convolution geometry = new Convolution(
                Shape.of(1, height, width, 2),
                Shape.of(kernel, 5 - kernel, 2, 2),
                stride,
                1 + stride % 3,
                padding,
                2 - padding);
        new Trial().check(t -> t.convolution(geometry, Activation.TANH));
    }

    @Test
    void aScatterEqualsItsExpansion() {
        Trial trial = new Trial();
        Node sums = trial.variable(5, 2).scatter(ints(3, 0, 3, 1, 3), 4);
        assertThat(trial.backend.evaluate(new Op.Scatter(4).expand(sums.operands()), Map.of()))
                .containsExactly(trial.backend.evaluate(sums, Map.of()), within(1e-12));
    }

    @Test
    void theWorkForAnUnrolledNetworkGrowsLinearly() {
        assertThat(elementsOfGradients(2000)).isLessThan(elementsOfGradients(1000) * 22 / 10);
    }

    @Test
    void stopsAtAStopGradient() {
        Variable x = new Variable("x", Shape.SCALAR);
        ReferenceBackend backend = new ReferenceBackend();
        backend.values(x)[0] = 3;

        Node gradient = Gradients.of(x.read().times(x.read().stopGradient()), List.of(x))
                .getFirst();

        assertThat(backend.evaluate(gradient, Map.of())).containsExactly(3);
    }

    @Test
    void doesNoWorkForImagesThatNeedNoGradient() {
        Parameters parameters = new Parameters("net");
        Node images = Node.input("images", 1, 9, 9, 1);
        Node first = Layers.uniform().convolution(parameters.child("first"), images, 2, 3, 2, 0, Activation.RELU);
        Node second = Layers.uniform().convolution(parameters.child("second"), first, 2, 3, 1, 1, Activation.RELU);

        List<Node> nodes = Graph.sorted(Gradients.of(second.sum(), parameters.variables()));

        assertThat(nodes)
                .filteredOn(node -> node.op() instanceof Op.ConvImageGradient)
                .extracting(Node::shape)
                .containsExactly(first.shape());
        assertThat(nodes)
                .filteredOn(node -> node.op() instanceof Op.ActivationGradient)
                .hasSize(2);
    }

    @Test
    void refusesALossThatIsNotOneNumber() {
        assertThatThrownBy(() -> Gradients.of(Node.input("losses", 4), List.of()))
                .hasMessageContaining("mean()");
    }

    private static long elementsOfGradients(int steps) {
        Trial trial = new Trial();
        return Graph.sorted(Gradients.of(unrolled(trial, steps).sum(), trial.variables)).stream()
                .mapToLong(node -> node.shape().size())
                .sum();
    }

    /** A recurrent layer that takes a slice of its input at each step. Its weights and input have other users too. */
    private static Node unrolled(Trial trial, int steps) {
        Node inputs = trial.variable(2, 3 * steps).tanh();
        Node weights = trial.variable(3, 3);
        trial.variable(3);
        Variable bias = trial.variables.getLast();
        List<Node> states = new ArrayList<>(List.of(trial.variable(2, 3)));
        for (int step = 0; step < steps; step++) {
            Node x = states.getLast().plus(inputs.slice(3 * step, 3 * step + 3));
            states.add(Node.of(new Op.Dense(Activation.TANH), x, weights, bias.read()));
        }
        return Node.sideBySide(states).times(weights.mean().plus(inputs.mean()).broadcast(Shape.of(2, 3 * steps + 3)));
    }

    private static Node ints(int... values) {
        return Node.constant(Tensor.ofInts(Shape.of(values.length), values));
    }

    private static final class Trial {
        private final ReferenceBackend backend = new ReferenceBackend();
        private final Rng random = new Rng(1);
        private final List<Variable> variables = new ArrayList<>();

        Node variable(int... dims) {
            return variable(-1.0, 1.0, dims);
        }

        Node variable(double low, double high, int... dims) {
            Variable variable = new Variable("v" + variables.size(), Shape.of(dims));
            variables.add(variable);
            Arrays.setAll(backend.values(variable), _ -> random.nextDouble(low, high));
            return variable.read();
        }

        Node constant(int... dims) {
            return Node.constant(Initializers.uniform(1).initialize(Shape.of(dims), random));
        }

        Node convolution(Convolution c, Activation activation) {
            return Node.of(
                    new Op.Conv(c, activation),
                    variable(c.images().dims()),
                    variable(c.weights().dims()),
                    variable(c.weights().dim(3)));
        }

        /** Random weights on the result's elements show a gradient that lands in the wrong place. */
        void check(Function<Trial, Node> function) {
            Node result = function.apply(this);
            Node loss = result.times(constant(result.shape().dims())).sum();
            List<Node> gradients = Gradients.of(loss, variables);
            for (int v = 0; v < variables.size(); v++) {
                double[] values = backend.values(variables.get(v));
                double[] slopes = IntStream.range(0, values.length)
                        .mapToDouble(
                                i -> (shifted(loss, values, i, STEP) - shifted(loss, values, i, -STEP)) / (2 * STEP))
                        .toArray();
                assertThat(gradients.get(v).shape()).isEqualTo(variables.get(v).shape());
                assertThat(backend.evaluate(gradients.get(v), Map.of())).containsExactly(slopes, within(1e-7));
            }
        }

        private double shifted(Node loss, double[] values, int index, double step) {
            double held = values[index];
            values[index] += step;
            double result = backend.evaluate(loss, Map.of())[0];
            values[index] = held;
            return result;
        }
    }
}
