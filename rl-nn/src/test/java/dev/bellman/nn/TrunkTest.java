package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Network;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrunkTest {
    private static final Discrete ACTIONS = new Discrete(2);

    private final ReferenceBackend backend = new ReferenceBackend();
    private final Parameters parameters = new Parameters("net");

    @Test
    void givesAtariFramesTheNatureNetwork() {
        Task task = Task.of(Bytes.of(4, 84, 84), ACTIONS).withHistory(4);

        assertThat(weightShapes(task))
                .containsExactly(
                        Shape.of(8, 8, 4, 32), Shape.of(4, 4, 32, 64), Shape.of(3, 3, 64, 64), Shape.of(3136, 512));
    }

    @ParameterizedTest
    @CsvSource({"35, 1", "36, 4"})
    void treatsAnImageThatTheConvolutionsDoNotFitAsAVector(int side, int layers) {
        Task task = Task.of(Bytes.of(100, side), ACTIONS);

        assertThat(weightShapes(task)).hasSize(layers);
        assertThat(Trunk.seesImages(task)).isEqualTo(layers == 4);
    }

    @Test
    void movesAHistoryOfColourFramesIntoTheChannels() {
        Task task = Task.of(Bytes.of(2, 1, 2, 2), ACTIONS).withHistory(2);
        Trunk trunk = trunk(task, List.of(1), List.of(1), List.of(1));
        Node frames = Node.constant(Tensor.ofBytes(Shape.of(1, 2, 1, 2, 2), new byte[] {0, 1, 2, 3, 4, 5, 6, -1}));

        Node encoded = trunk.encode(frames);

        assertThat(encoded.shape()).isEqualTo(Shape.of(1, 1, 2, 4));
        assertThat(backend.evaluate(encoded.times(255), Map.of()))
                .containsExactly(new double[] {0, 1, 4, 5, 2, 3, 6, 255}, within(1e-4));
    }

    @Test
    void standardisesEachElementWhateverItsScale() {
        Trunk trunk = trunk(Task.of(Box.unbounded(3), ACTIONS));
        ObservationStatistics statistics = trunk.statistics(backend);
        statistics.add(Tensor.ofFloats(Shape.of(2, 3), 1e-6f, 1e6f, 7, 3e-6f, 3e6f, 7));
        statistics.refresh();

        Node encoded = trunk.encode(Node.constant(Tensor.ofFloats(Shape.of(2, 3), 3e-6f, 1e30f, 7, -4e-6f, 5e6f, 7)));

        assertThat(backend.evaluate(encoded, Map.of()))
                .containsExactly(new double[] {1, 10, 0, -3 - Math.log(4), 3, 0}, within(1e-5));
    }

    @Test
    void centresPixelsAsIfBeforeTheFirstConvolution() {
        Trunk trunk = new Trunk(
                Task.of(Bytes.of(2, 2), ACTIONS),
                new NetworkSettings(
                        List.of(),
                        Activation.IDENTITY,
                        List.of(3),
                        List.of(2),
                        List.of(1),
                        NetworkSettings.Initialization.UNIFORM,
                        true,
                        NetworkSettings.Tails.LOG,
                        false,
                        NetworkSettings.Recurrent.NONE,
                        1,
                        1,
                        NetworkSettings.Pixels.CENTRED));
        Node pixels =
                Node.constant(Tensor.ofBytes(Shape.of(1, 2, 2), new byte[] {0, (byte) 128, (byte) 160, (byte) 255}));
        Node centred = Node.constant(Tensor.ofFloats(Shape.of(1, 2, 2, 1), -4, 0, 1, 127 / 32f));
        Node features = trunk.features(parameters, trunk.encode(pixels));
        Node expected = Layers.uniform()
                .convolution(parameters.child("convolution0"), centred, 3, 2, 1, 0, Activation.IDENTITY);

        assertThat(backend.evaluate(features, Map.of()))
                .containsExactly(backend.evaluate(expected, Map.of()), within(1e-5));
    }

    @Test
    void usesTheUsersOwnNetwork() {
        Network own = (layer, x) -> Layers.uniform().dense(layer, x, 7, Activation.TANH);
        Task task = new Task(new Discrete(5), ACTIONS, false, false, 1, 1, Optional.of(own));

        assertThat(weightShapes(task)).containsExactly(Shape.of(5, 7));
    }

    private List<Shape> weightShapes(Task task) {
        Trunk trunk = trunk(task);
        trunk.features(parameters, trunk.encode(task.observations().input("observations", 2)));
        return parameters.variables().stream()
                .map(Variable::shape)
                .filter(shape -> shape.rank() > 1)
                .toList();
    }

    private static Trunk trunk(Task task) {
        return trunk(task, List.of(32, 64, 64), List.of(8, 4, 3), List.of(4, 2, 1));
    }

    private static Trunk trunk(Task task, List<Integer> filters, List<Integer> kernels, List<Integer> strides) {
        return new Trunk(
                task,
                new NetworkSettings(
                        List.of(512),
                        Activation.RELU,
                        filters,
                        kernels,
                        strides,
                        NetworkSettings.Initialization.ORTHOGONAL,
                        true));
    }
}
