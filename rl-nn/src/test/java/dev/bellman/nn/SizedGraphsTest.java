package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SizedGraphsTest {
    record Item(float size, boolean open) {}

    record Shelf(float level, @Size(max = 40) List<Item> items) {}

    record Take(@Pick("items") int item) {}

    private final RecordSpace<Shelf> space = Space.of(Shelf.class);
    private final Task task =
            Task.of(space, ActionSpace.of(Take.class)).flattened().withCopies(3);
    private final ReferenceBackend backend = new ReferenceBackend();

    @Test
    void packedRowsGiveWhatPaddedOnesDo() {
        Trunk trunk = new Trunk(
                task,
                new NetworkSettings(
                        List.of(4),
                        Activation.RELU,
                        List.of(),
                        List.of(),
                        List.of(),
                        NetworkSettings.Initialization.UNIFORM,
                        false));
        Parameters parameters = new Parameters("net");
        UnaryOperator<Node> network = rows -> {
            Node features = trunk.features(parameters, rows);
            return trunk.actionScores(parameters.child("scores"), rows, features, 2, 1)
                    .concat(features)
                    .concat(rows);
        };
        Forward padded = new Forward(backend, space.input("observations", 3), network);
        Forward packed = new Forward(backend, task, network);
        parameters.initialize(backend, new Rng(1));
        for (Tensor batch : List.of(batch(0, 1, 2), batch(9, 0, 3), batch(40, 40, 40))) {
            assertThat(packed.apply(batch).floats())
                    .containsExactly(padded.apply(batch).floats(), within(1e-5f));
        }
    }

    @Test
    void theBatchAloneChoosesAmongFewSizes() {
        AtomicInteger compiled = new AtomicInteger();
        SizedGraphs<Integer> sizes = SizedGraphs.of(space, 3, (_, _) -> compiled.getAndIncrement());
        int small = sizes.load(batch(1, 2, 3));
        IntStream.rangeClosed(0, 40).forEach(length -> sizes.load(batch(length, length / 2, 1)));
        assertThat(sizes.load(batch(3, 2, 1))).isEqualTo(small);
        assertThat(sizes.load(batch(30, 2, 1))).isNotEqualTo(small);
        assertThat(compiled).hasValueLessThan(8);
    }

    private Tensor batch(int... lengths) {
        Rng random = new Rng(lengths[0]);
        Tensor batch = space.batch(lengths.length);
        for (int row = 0; row < lengths.length; row++) {
            space.write(
                    new Shelf(
                            row,
                            Stream.generate(() -> new Item(random.nextFloat(), random.nextBoolean()))
                                    .limit(lengths[row])
                                    .toList()),
                    batch,
                    row);
        }
        return batch;
    }
}
