package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels at awkward sizes, against the float64 reference and against the scalar kernels. */
class KernelPropertiesTest {
    private static Node product(Trial trial, int m, int k, int n, boolean left, boolean right) {
        return Node.of(
                new Op.MatMul(left, right),
                left ? trial.floats(k, m) : trial.floats(m, k),
                right ? trial.floats(n, k) : trial.floats(k, n));
    }

    @Provide
    Arbitrary<Integer> extents() {
        return Arbitraries.of(1, 2, 3, 5, 7, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100);
    }

    @Property(seed = "1")
    void products(
            @ForAll("extents") int m,
            @ForAll("extents") int k,
            @ForAll("extents") int n,
            @ForAll boolean left,
            @ForAll boolean right) {
        Trial trial = new Trial(m);
        trial.check(product(trial, m, k, n, left, right), k);
    }

    @ParameterizedTest
    @CsvSource({
        "301, 290, 70, false, false",
        "5, 400, 500, false, false",
        "9, 300, 530, false, true",
        "2, 601, 333, false, true",
        "270, 131, 20, true, false",
        "7, 1300, 33, true, false",
        "40, 2049, 1, true, false"
    })
    void productsOfSeveralBlocks(int m, int k, int n, boolean left, boolean right) {
        Trial trial = new Trial(m);
        trial.check(product(trial, m, k, n, left, right), k);
    }

    @Test
    void columnSumsOfManyRows() {
        Trial trial = new Trial(1);
        trial.check(trial.floats(1300, 37).sum(0), 1300);
    }

    @Property(seed = "2")
    void layersAndTheirGradients(
            @ForAll("extents") int m,
            @ForAll("extents") int k,
            @ForAll("extents") int n,
            @ForAll Activation activation) {
        Trial trial = new Trial(n);
        trial.check(Node.of(new Op.Dense(activation), trial.floats(m, k), trial.floats(k, n), trial.floats(n)), k);
        trial.check(
                Node.of(
                        new Op.ActivationGradient(activation),
                        trial.floats(m, n),
                        product(trial, m, k, n, false, true)),
                k);
    }

    @Property(seed = "7", tries = 20)
    void productsThatSkipZeros(
            @ForAll @IntRange(min = 1, max = 150) int m,
            @ForAll @IntRange(min = 64, max = 130) int k,
            @ForAll @IntRange(min = 1, max = 2) int blocks,
            @ForAll boolean left,
            @ForAll boolean right) {
        Trial trial = new Trial(m);
        int n = blocks * SparseGemm.COLUMNS;
        Shape shape = left ? Shape.of(k, m) : Shape.of(m, k);
        Node sparse = Node.of(new Op.ActivationGradient(Activation.RELU), trial.floats(shape), trial.floats(shape));
        trial.check(Node.of(new Op.MatMul(left, right), sparse, right ? trial.floats(n, k) : trial.floats(k, n)), k);
        Node hot = trial.given(Tensor.ofInts(Shape.of(2), 0, k - 1)).oneHot(k);
        trial.check(Node.of(new Op.Dense(Activation.TANH), hot, trial.floats(k, n), trial.floats(n)), 1);
    }

    @Property(seed = "3", tries = 60)
    void convolutions(@ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int filters) {
        Rng random = new Rng(seed);
        int channels = random.nextInt(1, 20);
        Shape weights = Shape.of(random.nextInt(1, 5), random.nextInt(1, 5), channels, filters);
        Shape images = Shape.of(random.nextInt(1, 4), random.nextInt(4, 10), random.nextInt(4, 10), channels);
        check(new Convolution(
                images, weights, random.nextInt(1, 5), random.nextInt(1, 5), random.nextInt(3), random.nextInt(3)));
    }

    @Property(seed = "8", tries = 25)
    void convolutionsInTiles(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 2) int stride,
            @ForAll @IntRange(min = 2, max = 3) int cells) {
        Rng random = new Rng(seed);
        int size = cells * stride;
        int channels = 16 * random.nextInt(1, 4) / stride;
        Convolution geometry = new Convolution(
                Shape.of(
                        random.nextInt(1, 8),
                        size + random.nextInt(7 * stride),
                        size + random.nextInt(7 * stride),
                        channels),
                Shape.of(size, size, channels, 16 * random.nextInt(1, 4)),
                stride,
                stride,
                random.nextInt(2),
                random.nextInt(2));
        Assume.that(Winograd.suits(geometry));
        check(geometry);
    }

    @ParameterizedTest
    @CsvSource({"9, 8, 32, true", "2, 6, 5, false"})
    void aConvolutionOfFramesAndItsGradient(int batch, int size, int filters, boolean inTiles) {
        Trial trial = new Trial(batch);
        Node frames = trial.bytes(batch, 4, 41, 43).transpose(0, 2, 3, 1).toFloat(1.0 / 255);
        Convolution geometry = new Convolution(frames.shape(), Shape.of(size, size, 4, filters), 4, 4, 0, 0);
        Node output = Node.of(
                new Op.Conv(geometry, Activation.TANH),
                frames,
                trial.floats(geometry.weights()),
                trial.floats(filters));
        Node gradient = Node.of(new Op.ConvWeightGradient(geometry), frames, trial.floats(geometry.output()));

        assertThat(Convolutions.takesFrames(geometry)).isEqualTo(inTiles);
        trial.check(output, size * size * 4);
        trial.check(gradient, geometry.output().size() / filters);
        trial.check(output.flatten().concat(frames.flatten()), size * size * 4);
    }

    @Test
    void aConvolvedImageDoesNotDependOnItsBatch() {
        Trial trial = new Trial(1);
        Tensor images = trial.uniform(Shape.of(11, 10, 10, 64));
        Tensor last = Tensor.zeros(DataType.FLOAT, images.shape().with(0, 1));
        last.setRow(0, images, 10);
        Node weights = trial.floats(3, 3, 64, 64);
        Node bias = trial.floats(64);
        Function<Tensor, float[]> layer = x -> trial.run(
                Node.of(
                        new Op.Conv(new Convolution(x.shape(), weights.shape(), 1, 1, 0, 0), Activation.RELU),
                        trial.given(x),
                        weights,
                        bias),
                Kernels.best(),
                2);
        assertThat(layer.apply(images)).endsWith(layer.apply(last));
    }

    @Test
    void aConvolutionWithMorePixelsThanABlock() {
        check(new Convolution(Shape.of(3, 37, 35, 16), Shape.of(3, 3, 16, 16), 1, 1, 0, 0));
        check(new Convolution(Shape.of(2, 4, 4, 304), Shape.of(3, 3, 304, 16), 1, 1, 0, 0));
        check(new Convolution(Shape.of(2, 4, 4, 16), Shape.of(3, 3, 16, 288), 1, 1, 0, 0));
        check(new Convolution(Shape.of(3, 23, 21, 3), Shape.of(3, 3, 3, 20), 1, 1, 1, 0));
    }

    @Property(seed = "4", tries = 40)
    void framesBecomeChannels(
            @ForAll @IntRange(min = 1, max = 9) int frames,
            @ForAll("extents") int width,
            @ForAll @IntRange(min = 1, max = 3) int colours) {
        Trial trial = new Trial(width);
        Node pixels = trial.bytes(2, frames, 13, width, colours).transpose(0, 2, 3, 1, 4);
        trial.check(pixels.reshape(2, 13, width, frames * colours).toFloat(1.0 / 255), 0);
    }

    @Property(seed = "5", tries = 30)
    void reductions(@ForAll @IntRange(min = 1, max = 700) int rows, @ForAll("extents") int columns) {
        Trial trial = new Trial(rows);
        Node x = trial.floats(rows, columns);
        trial.check(x.sum(0), rows);
        trial.check(x.sum(1), columns);
        trial.check(x.rowMax(), 0);
        trial.check(x.logSoftmax(), 0);
        trial.check(x.sumOfSquares(), rows * columns);
    }

    @Property(seed = "9", tries = 30)
    void layerNorms(@ForAll @IntRange(min = 1, max = 700) int rows, @ForAll @IntRange(min = 8, max = 100) int columns) {
        Trial trial = new Trial(rows);
        Node x = trial.floats(rows, columns);
        Node gain = trial.floats(columns);
        trial.check(Node.of(new Op.LayerNorm(Activation.RELU), x, gain, trial.floats(columns)), 1);
        trial.check(Node.of(new Op.LayerNormGradient(), x, gain, trial.floats(rows, columns)), 3);
    }

    @Test
    void vectorsGiveTheBitsOfPlainLoopsForAnyFloat() {
        Trial trial = new Trial(1);
        Tensor values = Tensor.zeros(DataType.FLOAT, Shape.of(70_001));
        float[] edges = {
            0, -0f, -87.3f, -87.31f, 88.7f, 89, 89.1f, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY
        };
        for (int i = 0; i < values.floats().length; i++) {
            values.floats()[i] = i < edges.length ? edges[i] : Float.intBitsToFloat(i * 61_357);
        }
        Node x = trial.given(values);
        Node y = trial.floats(x.shape());
        for (Node node : List.of(x.exp(), x.sigmoid(), x.greater(y), y.greater(x), x.select(y, x))) {
            assertThat(trial.run(node, Kernels.best(), 3)).isEqualTo(trial.run(node, new ScalarKernels(), 1));
        }
    }

    @Property(seed = "6", tries = 30)
    void aRowDoesNotDependOnItsBatch(
            @ForAll @IntRange(min = 2, max = 300) int batch, @ForAll("extents") int k, @ForAll("extents") int n) {
        Trial trial = new Trial(batch);
        Tensor rows = trial.uniform(Shape.of(batch, k));
        Tensor last = Tensor.zeros(DataType.FLOAT, Shape.of(1, k));
        last.setRow(0, rows, batch - 1);
        Node weights = trial.floats(k, n);
        Node bias = trial.floats(n);
        Function<Tensor, float[]> policy = x -> trial.run(
                Node.of(new Op.Dense(Activation.TANH), trial.given(x), weights, bias)
                        .logSoftmax(),
                Kernels.best(),
                2);
        assertThat(policy.apply(rows)).endsWith(policy.apply(last));
    }

    private static void check(Convolution geometry) {
        Trial trial = new Trial(1);
        Node images = trial.floats(geometry.images());
        Node weights = trial.floats(geometry.weights());
        Node gradient = trial.floats(geometry.output());
        int filters = weights.dim(3);
        trial.check(
                Node.of(new Op.Conv(geometry, Activation.RELU), images, weights, trial.floats(filters)),
                weights.shape().size() / filters);
        trial.check(
                Node.of(new Op.ConvWeightGradient(geometry), images, gradient),
                gradient.shape().size() / filters);
        Node back = Node.of(new Op.ConvImageGradient(geometry), weights, gradient);
        trial.check(
                Node.of(new Op.ActivationGradient(Activation.LEAKY_RELU), images, back),
                weights.shape().size() / weights.dim(2));
    }
}
