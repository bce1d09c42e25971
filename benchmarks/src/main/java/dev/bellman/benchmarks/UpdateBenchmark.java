package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Layers;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.ValueLearning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One DQN update, as the peers' scripts do it: target forward, online forward and backward, Huber loss, Adam. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters, then calls setUp.
public class UpdateBenchmark {
    private static final String NOISE = "noise";

    /** {@code BATCH/INPUT/LAYER/.../ACTIONS}. An input is a width or frames x height x width; a convolution is filters:size:stride:padding. */
    @Param("32/4x84x84/32:8:4:0/64:4:2:0/64:3:1:0/512/6")
    public String shape;

    @Param("cpu")
    public String backend;

    /** Random bytes, or the Atari game from whose frames each update draws new batches, which is timed too. */
    @Param(NOISE)
    public String frames;

    private final List<Tensor> batches = new ArrayList<>();
    private @Nullable GameFrames game;
    private NetworkBackend store;
    private Optimizer optimizer;

    @Setup
    public void setUp() {
        List<String> parts = List.of(shape.split("/", -1));
        int batch = Integer.parseInt(parts.getFirst());
        Shape input = Shape.of(numbers(parts.get(1))).prepend(batch);
        List<String> layers = parts.subList(2, parts.size());
        Rng random = new Rng(1);
        Inputs inputs = new Inputs();
        Parameters online = new Parameters("online");
        Parameters target = new Parameters("target");
        Node values = network(online, observations(inputs, input, random), layers);
        Node next = network(target, observations(inputs, input, random), layers);
        Node actions = inputs.of(
                "actions",
                Tensor.ofInts(
                        Shape.of(batch), random.ints(batch, 0, values.dim(1)).toArray()));
        Node rewards = inputs.of("rewards", Backends.floats(Shape.of(batch), random));
        Node targets = ValueLearning.qTarget(rewards, rewards.filled(0.99), next);
        Objective objective = Objective.minimize(
                Losses.huber(values.pick(actions), targets, 1).mean(), online);
        game = frames.equals(NOISE) ? null : new GameFrames(frames, input.dim(2), input.dim(3));
        store = Backends.create(backend);
        optimizer = new Optimizer(OptimizerSettings.adam(1e-4), objective, inputs, store);
        online.initialize(store, random);
        store.compile(ValueLearning.follow(target, online, 1)).run();
    }

    @Benchmark
    public float update() {
        if (game != null) {
            batches.forEach(game::sample);
        }
        optimizer.step(0);
        return optimizer.loss();
    }

    @TearDown
    public void tearDown() {
        store.close();
    }

    private Node observations(Inputs inputs, Shape shape, Rng random) {
        if (shape.rank() == 2) {
            return inputs.of("observations", Backends.floats(shape, random));
        }
        Tensor batch = Tensor.zeros(DataType.BYTE, shape);
        random.nextBytes(batch.bytes());
        batches.add(batch);
        return inputs.of("frames", batch).transpose(0, 2, 3, 1).toFloat(1.0 / 255);
    }

    private static Node network(Parameters parameters, Node observations, List<String> layers) {
        Node x = observations;
        for (int i = 0; i < layers.size(); i++) {
            Parameters own = parameters.child("layer" + i);
            int[] layer = numbers(layers.get(i));
            Activation activation = i == layers.size() - 1 ? Activation.IDENTITY : Activation.RELU;
            x = layer.length == 1
                    ? Layers.uniform().dense(own, x, layer[0], activation)
                    : Layers.uniform().convolution(own, x, layer[0], layer[1], layer[2], layer[3], activation);
        }
        return x;
    }

    private static int[] numbers(String text) {
        return Stream.of(text.split("[x:]", -1)).mapToInt(Integer::parseInt).toArray();
    }
}
