package example.supervised;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Network;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Layers;
import dev.bellman.nn.OptimizerSettings;

/** One perceptron cannot learn exclusive or, since no line parts its classes. Two layers can. */
public final class Xor {
    static final Network PERCEPTRON = (parameters, x) -> Layers.uniform().dense(parameters, x, 2, Activation.IDENTITY);
    static final Network TWO_LAYERS = (parameters, x) -> PERCEPTRON.features(
            parameters.child("output"), Layers.uniform().dense(parameters.child("hidden"), x, 8, Activation.TANH));

    private static final Examples TABLE = new Examples(
            Tensor.ofFloats(Shape.of(4, 2), 0, 0, 0, 1, 1, 0, 1, 1), Tensor.ofInts(Shape.of(4), 0, 1, 1, 0));

    private Xor() {}

    public static void main(String[] args) {
        System.out.printf("One perceptron: %.0f of 4 right%n", 4 * accuracy(PERCEPTRON, 1));
        System.out.printf("Two layers:     %.0f of 4 right%n", 4 * accuracy(TWO_LAYERS, 1));
    }

    static double accuracy(Network network, long seed) {
        try (Classifier classifier = new Classifier(network, OptimizerSettings.sgd(0.2, 0.9), TABLE, 4, seed)) {
            // Much longer, and the perceptron's two outputs are so close that rounding picks the class.
            for (int epoch = 0; epoch < 150; epoch++) {
                classifier.trainEpoch(TABLE);
            }
            return classifier.accuracy(TABLE);
        }
    }
}
