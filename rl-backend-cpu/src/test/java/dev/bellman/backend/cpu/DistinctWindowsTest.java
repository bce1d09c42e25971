package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Gradients;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Convolutions of frames that repeat: the numbering against a map of windows, and networks against the float64 reference. */
class DistinctWindowsTest {
    private static final double SCALE = 1.0 / 255;

    /** Convolutions of frames, and the gradients of a weighted sum of their output. */
    private static final class Network {
        final Trial trial;

        final Node frames;
        final List<Variable> variables = new ArrayList<>();
        Node output;

        Network(Trial trial, Tensor bytes, boolean planes) {
            this.trial = trial;
            Node input = trial.given(bytes);
            frames = (planes ? input.transpose(0, 2, 3, 1) : input).toFloat(SCALE);
            output = frames;
        }

        Network convolve(int height, int width, int filters, int stride, Activation activation) {
            Shape shape = Shape.of(height, width, output.dim(3), filters);
            Node weights = variable(shape).times(1 / Math.sqrt(height * width * output.dim(3)));
            output = Node.of(
                    new Op.Conv(new Convolution(output.shape(), shape, stride, stride, 0, 0), activation),
                    output,
                    weights,
                    variable(Shape.of(filters)));
            return this;
        }

        Network normalize() {
            Shape width = Shape.of(output.dim(3));
            Node rows = output.reshape(output.shape().size() / width.size(), width.size());
            output = Node.of(new Op.LayerNorm(Activation.TANH), rows, variable(width), variable(width))
                    .reshape(output.shape());
            return this;
        }

        /** The output and all gradients, in one row. */
        Node results() {
            Node loss = output.times(trial.floats(output.shape()))
                    .sum()
                    .times(1 / Math.sqrt(output.shape().size()));
            return row(Stream.concat(Stream.of(output), Gradients.of(loss, variables).stream()));
        }

        /** For each convolution and gradient of {@code node} that has numbered windows, whether this batch's repeat. */
        List<Boolean> repeats(Node node, Tensor bytes) {
            Graph graph = Graph.of(node);
            Fusion fusion = new Fusion(graph);
            Repeats repeats = new Repeats(graph, fusion);
            Program program = new Program(Kernels.best(), 1);
            repeats.addNumbering(
                    program,
                    frames,
                    new Frames(Slot.of(bytes), Layout.of(bytes.shape()).transpose(List.of(0, 2, 3, 1)), 1));
            program.takeSteps().run(0, new Scratch(0));
            return graph.nodes().stream()
                    .flatMap(each -> repeats.windows(each).stream())
                    .map(Windows::repeat)
                    .toList();
        }

        private Node variable(Shape shape) {
            variables.add(trial.variable(shape));
            return variables.getLast().read();
        }
    }

    private static Node row(Stream<Node> nodes) {
        return nodes.map(node -> node.reshape(1, node.shape().size()))
                .reduce(Node::concat)
                .orElseThrow();
    }

    /** In tiles, where it is not numbered. */
    private static Network threeLayers(Trial trial, Tensor bytes) {
        return new Network(trial, bytes, true)
                .convolve(8, 8, 16, 4, Activation.TANH)
                .convolve(4, 4, 16, 2, Activation.TANH)
                .convolve(3, 3, 16, 1, Activation.TANH);
    }

    private static Windows numbered(Tensor bytes, Convolution geometry) {
        Windows windows = Windows.of(new Frames(Slot.of(bytes), Layout.of(bytes.shape()), 1), geometry)
                .orElseThrow();
        Program program = new Program(Kernels.best(), 3);
        windows.addNumbering(program);
        program.takeSteps().run(0, new Scratch(0));
        return windows;
    }

    private static void checkNumbers(Tensor bytes, Convolution geometry) {
        Windows windows = numbered(bytes, geometry);
        assertThat(windows.repeat()).isTrue();
        Layout layout = Layout.of(bytes.shape());
        int[] taps = layout.window(geometry).offsets(0);
        Map<ByteBuffer, Integer> numbers = new HashMap<>();
        int[] expected = IntStream.of(layout.windowOrigins(geometry).offsets(0))
                .map(origin -> {
                    ByteBuffer window = ByteBuffer.allocate(taps.length);
                    IntStream.of(taps).forEach(tap -> window.put(bytes.bytes()[origin + tap]));
                    return numbers.computeIfAbsent(window.flip(), _ -> numbers.size());
                })
                .toArray();
        assertThat(IntStream.range(0, windows.size()).map(windows::numberOf).toArray())
                .isEqualTo(expected);
    }

    @Property(seed = "1", tries = 40)
    void equalWindowsAndNoOthersHaveOneNumber(@ForAll long seed) {
        Rng random = new Rng(seed);
        Shape images =
                Shape.of(random.nextInt(1, 6), random.nextInt(30, 50), random.nextInt(30, 50), random.nextInt(2, 5));
        Shape weights = Shape.of(random.nextInt(1, 6), random.nextInt(4, 8), images.dim(3), 1);
        checkNumbers(
                new Trial(seed).sparseBytes(images, 8),
                new Convolution(images, weights, random.nextInt(1, 5), random.nextInt(1, 5), 0, 0));
    }

    /** Among 200,000 distinct windows, about nine pairs have the same hash of 31 bits. */
    @Test
    void windowsWithEqualHashesAreToldApart() {
        Tensor bytes = Tensor.zeros(DataType.BYTE, Shape.of(2, 200_000, 8, 1));
        new Rng(1).nextBytes(bytes.bytes());
        Arrays.fill(bytes.bytes(), 0, bytes.rowSize(), (byte) 0);
        checkNumbers(bytes, new Convolution(bytes.shape(), Shape.of(1, 8, 1, 1), 1, 1, 0, 0));
    }

    @Property(seed = "2", tries = 30)
    void networksAndTheirGradients(@ForAll long seed, @ForAll boolean planes, @ForAll boolean norm) {
        Rng random = new Rng(seed);
        Trial trial = new Trial(seed);
        int batch = random.nextInt(1, 6);
        int height = random.nextInt(26, 36);
        int width = random.nextInt(30, 40);
        int channels = random.nextInt(1, 5);
        Shape shape = planes ? Shape.of(batch, channels, height, width) : Shape.of(batch, height, width, channels);
        Network network = new Network(trial, trial.sparseBytes(shape, random.nextInt(4)), planes);
        for (int layer = 0; layer < 3; layer++) {
            int kernel = layer == 0 ? random.nextInt(8, 12) : random.nextInt(2, 4);
            network.convolve(
                    random.nextInt(1, kernel),
                    kernel,
                    random.nextInt(8, 36),
                    layer == 0 ? random.nextInt(2, 5) : 1,
                    norm ? Activation.IDENTITY : Activation.TANH);
            if (norm) {
                network.normalize();
            }
        }
        trial.check(network.results(), 50);
    }

    /** Three convolutions, three gradients of weights and two of images. */
    @ParameterizedTest
    @CsvSource({"1, 8", "5, 5", "20, 2", "5000, 0"})
    void eachLayerIsChosenByItsOwnWindows(int changes, int numbered) {
        Trial trial = new Trial(1);
        Tensor bytes = trial.sparseBytes(Shape.of(9, 4, 60, 60), changes);
        Network network = threeLayers(trial, bytes);
        Node results = network.results();
        assertThat(network.repeats(results, bytes))
                .hasSize(8)
                .filteredOn(repeat -> repeat)
                .hasSize(numbered);
        trial.check(results, 20);
    }

    @Test
    void layerNormKeepsTheNumbering() {
        Trial trial = new Trial(1);
        Tensor bytes = trial.sparseBytes(Shape.of(3, 4, 40, 40), 1);
        Network network = new Network(trial, bytes, true)
                .convolve(8, 8, 16, 4, Activation.IDENTITY)
                .normalize()
                .convolve(3, 3, 16, 1, Activation.IDENTITY)
                .normalize();
        assertThat(network.repeats(network.results(), bytes)).hasSize(5).containsOnly(true);
    }

    @Test
    void aGradientThatIsReadPixelByPixelStaysWhereItIs() {
        Trial trial = new Trial(1);
        Network network = threeLayers(trial, trial.sparseBytes(Shape.of(3, 4, 60, 60), 1));
        Node atFirstLayer = Graph.of(network.results()).nodes().stream()
                .filter(node -> node.op() instanceof Op.ActivationGradient
                        && node.dim(1) == network.output.operand(0).operand(0).dim(1))
                .findFirst()
                .orElseThrow();
        trial.check(atFirstLayer, 1);
        trial.check(atFirstLayer.sumOfSquares(), 1);
        trial.check(atFirstLayer.flatten().sum(0), 1);
        trial.check(
                atFirstLayer
                        .times(trial.floats(atFirstLayer.shape()))
                        .reshape(atFirstLayer.shape().size() / 16, 16)
                        .sum(0),
                1);
    }

    @Test
    void networksThatShareFramesShareNothingElse() {
        Trial trial = new Trial(1);
        Network network = threeLayers(trial, trial.sparseBytes(Shape.of(3, 4, 60, 60), 1));
        Node first = network.results();
        network.output = network.frames;
        network.convolve(8, 8, 5, 4, Activation.TANH).convolve(2, 2, 7, 2, Activation.TANH);
        trial.check(first.concat(network.results()), 20);
    }

    /** As after a resume, where a routine has seen no batch before. */
    @Test
    void earlierBatchesLeaveNoTrace() {
        Trial trial = new Trial(1);
        Shape shape = Shape.of(9, 4, 60, 60);
        Tensor bytes = trial.sparseBytes(shape, 0);
        Node results = threeLayers(trial, bytes).results();
        try (NetworkBackend backend = new CpuBackend(Kernels.best(), 2)) {
            Routine routine = trial.compile(backend, Graph.of(results));
            for (int changes : new int[] {20, 1, 5000, 5, 0, 1}) {
                bytes.set(trial.sparseBytes(shape, changes));
                routine.run();
                assertThat(routine.result(results).floats()).isEqualTo(trial.run(results, Kernels.best(), 1));
            }
        }
    }
}
