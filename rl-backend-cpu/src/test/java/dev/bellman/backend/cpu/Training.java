package dev.bellman.backend.cpu;

import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Layers;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import java.util.Arrays;

/** Trains a small convolutional network. As a program, it prints a hash of the weights and then its notices. */
final class Training {
    private Training() {}

    static void main(String[] arguments) {
        try (NetworkBackend backend =
                new CpuBackendProvider().create(new NoSettings(), Integer.parseInt(arguments[0]))) {
            IO.println(weightsAfterTraining(backend));
            backend.notices().forEach(IO::println);
        }
    }

    static int weightsAfterTraining(NetworkBackend backend) {
        Optimizer optimizer = optimizer(backend);
        for (int step = 0; step < 10; step++) {
            optimizer.step(step);
        }
        optimizer.requireFinite();
        return Arrays.deepHashCode(backend.variables().stream()
                .map(variable -> backend.read(variable).floats())
                .toArray());
    }

    static Optimizer optimizer(NetworkBackend backend) {
        Rng random = new Rng(7);
        Tensor frames = Tensor.zeros(DataType.BYTE, Shape.of(11, 4, 13, 13));
        random.nextBytes(frames.bytes());
        Inputs inputs = new Inputs();
        Parameters parameters = new Parameters("network");
        Layers layers = Layers.uniform();
        Node x = inputs.of("frames", frames).transpose(0, 2, 3, 1).toFloat(1.0 / 255);
        x = layers.convolution(parameters.child("first"), x, 16, 4, 2, 1, Activation.RELU);
        x = layers.convolution(parameters.child("tiled"), x, 16, 3, 1, 1, Activation.RELU);
        x = layers.convolution(parameters.child("second"), x, 20, 3, 1, 0, Activation.SIGMOID);
        x = layers.dense(parameters.child("narrow"), x, 65, Activation.RELU);
        x = layers.dense(parameters.child("sparse"), x, SparseGemm.COLUMNS, Activation.LEAKY_RELU);
        x = layers.dense(parameters.child("hidden"), x, 70, Activation.TANH);
        x = Layers.layerNorm(parameters.child("norm"), x, Activation.SIGMOID);
        x = layers.dense(parameters.child("head"), x, 3, Activation.IDENTITY);
        x = x.plus(ofRepeatingFrames(inputs, parameters.child("repeating")));
        Node labels = inputs.of(
                "labels", Tensor.ofInts(Shape.of(11), random.ints(11, 0, 3).toArray()));
        OptimizerSettings settings = new OptimizerSettings(
                OptimizerSettings.Method.ADAM, Schedule.constant(1e-2), 0.1, 0.9, 0.999, 1e-8, false);
        Optimizer optimizer = new Optimizer(
                settings, Objective.minimize(Losses.crossEntropy(x, labels).mean(), parameters), inputs, backend);
        parameters.initialize(backend, random);
        return optimizer;
    }

    /** Enough distinct windows for several chunks and shares, and few enough that both layers are numbered. */
    private static Node ofRepeatingFrames(Inputs inputs, Parameters parameters) {
        Layers layers = Layers.uniform();
        Node x = inputs.of("repeating", new Trial(7).sparseBytes(Shape.of(11, 2, 64, 64), 4))
                .transpose(0, 2, 3, 1)
                .toFloat(1.0 / 255);
        x = layers.convolution(parameters.child("first"), x, 20, 8, 4, 0, Activation.RELU);
        x = layers.convolution(parameters.child("second"), x, 33, 3, 2, 0, Activation.TANH);
        return layers.dense(parameters.child("head"), x, 3, Activation.IDENTITY);
    }
}
