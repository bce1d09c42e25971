package example.supervised;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Network;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.backend.cpu.CpuBackendProvider;
import dev.bellman.nn.Forward;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import java.util.stream.IntStream;

/** A network that learns to give the right class the highest output. */
final class Classifier implements AutoCloseable {
    private final NetworkBackend backend = new CpuBackendProvider()
            .create(new NoSettings(), Runtime.getRuntime().availableProcessors());
    private final Rng random;
    private final Examples batch;
    private final Optimizer optimizer;
    private final Forward classify;

    /** Takes examples like {@code like}, {@code batchSize} at a time. */
    Classifier(Network network, OptimizerSettings settings, Examples like, int batchSize, long seed) {
        random = new Rng(seed);
        batch = like.blank(batchSize);
        Parameters parameters = new Parameters("classifier");
        Inputs inputs = new Inputs();
        Node features = inputs.of("features", batch.features());
        Node logits = network.features(parameters, features);
        Node loss =
                Losses.crossEntropy(logits, inputs.of("labels", batch.labels())).mean();
        optimizer = new Optimizer(settings, Objective.minimize(loss, parameters), inputs, backend);
        classify = new Forward(backend, features, _ -> logits.argMax());
        parameters.initialize(backend, random);
    }

    /** One pass over the examples, in a random order. The learning rate's schedule counts updates. */
    void trainEpoch(Examples examples) {
        int[] order = IntStream.range(0, examples.size()).toArray();
        random.shuffle(order);
        for (int first = 0; first < order.length; first += batch.size()) {
            load(examples, order, first);
            optimizer.step(optimizer.steps());
        }
    }

    /** The share of the examples that it classifies rightly. */
    double accuracy(Examples examples) {
        int[] order = IntStream.range(0, examples.size()).toArray();
        int right = 0;
        for (int first = 0; first < order.length; first += batch.size()) {
            load(examples, order, first);
            int[] classes = classify.apply(batch.features()).ints();
            for (int row = 0; row < Math.min(batch.size(), order.length - first); row++) {
                right += classes[row] == batch.labels().ints()[row] ? 1 : 0;
            }
        }
        return (double) right / order.length;
    }

    @Override
    public void close() {
        backend.close();
    }

    /** Shapes are static, so the last batch is filled up from the start. */
    private void load(Examples examples, int[] order, int first) {
        for (int row = 0; row < batch.size(); row++) {
            int example = order[(first + row) % order.length];
            batch.features().setRow(row, examples.features(), example);
            batch.labels().setRow(row, examples.labels(), example);
        }
    }
}
