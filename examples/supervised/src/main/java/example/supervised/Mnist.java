package example.supervised;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Schedule;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Layers;
import dev.bellman.nn.OptimizerSettings;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Classifies the handwritten digits of MNIST (LeCun, Cortes and Burges) with one hidden layer. */
public final class Mnist {
    private static final int DIGITS = 10;
    private static final int EPOCHS = 6;
    private static final int BATCH_SIZE = 100;

    private Mnist() {}

    public static void main(String[] args) {
        try {
            if (args.length != 1 || args[0].isEmpty()) {
                throw new InvalidInputException("Name the folder that holds MNIST's four IDX files");
            }
            train(Path.of(args[0]), 1);
        } catch (InvalidInputException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** Returns the accuracy on the test set after the last epoch. */
    static double train(Path folder, long seed) {
        Examples training = read(folder, "train");
        Examples test = read(folder, "t10k");
        if (training.features().rowSize() != test.features().rowSize()) {
            throw new InvalidInputException("The training and test images in " + folder + " differ in size");
        }
        Schedule rate = new Schedule(0.003, 0, (long) EPOCHS * Math.ceilDiv(training.size(), BATCH_SIZE));
        OptimizerSettings adam = OptimizerSettings.adam(0).withLearningRate(rate);
        try (Classifier classifier = new Classifier(Mnist::logits, adam, training, BATCH_SIZE, seed)) {
            double accuracy = 0;
            for (int epoch = 1; epoch <= EPOCHS; epoch++) {
                classifier.trainEpoch(training);
                accuracy = classifier.accuracy(test);
                System.out.printf("Epoch %d: %.2f%% of the test set right%n", epoch, 100 * accuracy);
            }
            return accuracy;
        }
    }

    private static Node logits(Parameters parameters, Node pixels) {
        Layers layers = Layers.uniform();
        Node hidden = layers.dense(parameters.child("hidden"), pixels.toFloat(1.0 / 255), 256, Activation.RELU);
        return layers.dense(parameters.child("output"), hidden, DIGITS, Activation.IDENTITY);
    }

    private static Examples read(Path folder, String set) {
        Tensor images = Idx.read(folder, set + "-images", 3);
        Tensor labels = Idx.read(folder, set + "-labels", 1);
        int[] digits = IntStream.range(0, labels.shape().size())
                .map(i -> (int) labels.get(i))
                .toArray();
        if (digits.length != images.shape().dim(0) || IntStream.of(digits).anyMatch(digit -> digit >= DIGITS)) {
            throw new InvalidInputException(set + "-labels in " + folder + " does not hold one digit for each image");
        }
        return new Examples(images, Tensor.ofInts(labels.shape(), digits));
    }
}
