package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.Recurrence;
import dev.bellman.nn.Trunk;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One update of a recurrent network, as {@code peers/torch_gru.py} does it: a dense layer, a GRU with resets, a head, squared error, Adam. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters, then calls setUp.
public class GruBenchmark {
    private static final int INPUTS = 8;
    private static final int OUTPUTS = 4;
    private static final int MEAN_EPISODE = 50;

    /** {@code SEQUENCESxSTEPSxWIDTH}. */
    @Param("4x64x64")
    public String shape;

    private NetworkBackend backend;
    private Optimizer optimizer;

    @Setup
    public void setUp() {
        int[] sizes =
                Stream.of(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
        int rows = sizes[0] * sizes[1];
        int width = sizes[2];
        Rng random = new Rng(1);
        Inputs inputs = new Inputs();
        Tensor continues = Tensor.zeros(DataType.FLOAT, Shape.of(rows));
        IntStream.range(0, rows).forEach(row -> continues.floats()[row] = random.nextInt(MEAN_EPISODE) == 0 ? 0 : 1);
        Recurrence recurrence = Recurrence.sequences(
                inputs.of("states", Tensor.zeros(DataType.FLOAT, Shape.of(rows, width))),
                inputs.of("continues", continues),
                sizes[1]);
        Trunk trunk = new Trunk(
                Task.of(Box.unbounded(INPUTS), new Discrete(OUTPUTS)),
                Settings.of(
                        NetworkSettings.class,
                        "{hidden: [" + width + "], recurrent: gru, recurrent_width: " + width + "}"));
        Parameters parameters = new Parameters("network");
        Node features = trunk.features(
                parameters, inputs.of("observations", Backends.floats(Shape.of(rows, INPUTS), random)), recurrence);
        Node errors = trunk.head(parameters.child("head"), features, OUTPUTS, 1)
                .minus(inputs.of("targets", Backends.floats(Shape.of(rows, OUTPUTS), random)));
        backend = Backends.create("cpu");
        optimizer = new Optimizer(
                OptimizerSettings.adam(1e-4), Objective.minimize(errors.square().mean(), parameters), inputs, backend);
        parameters.initialize(backend, random);
    }

    @Benchmark
    public float update() {
        optimizer.step(0);
        return optimizer.loss();
    }

    @TearDown
    public void tearDown() {
        backend.close();
    }
}
