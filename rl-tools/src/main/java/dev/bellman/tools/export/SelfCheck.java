package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.policy.Model;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares an exported file's actions with the policy's own, on random observations put through the real preprocessors. */
final class SelfCheck {
    private static final int MOST_ROWS = 500;
    private static final int MOST_ELEMENTS = 1 << 23;
    /** Two runtimes round differently, so scores this close count as a tie. */
    private static final double TOLERANCE = 1e-4;
    /** Some environments write "no bound" as the largest float. */
    private static final float WILD = 1e6f;

    private final Model model;
    private final ExportedPreprocessors preprocessors;
    private final Spaces spaces;
    private final Rng random = new Rng(0);

    private SelfCheck(Model model, ExportedPreprocessors preprocessors) {
        this.model = model;
        this.preprocessors = preprocessors;
        this.spaces = model.agentConfig().spaces();
    }

    /** Returns the number of observations compared, or throws {@link BellmanException}. */
    static int run(Exporter exporter, byte[] file, Model model, ExportedPreprocessors preprocessors) {
        SelfCheck check = new SelfCheck(model, preprocessors);
        int rows = Math.clamp(MOST_ELEMENTS / preprocessors.shape(1).size(), 2, MOST_ROWS);
        check.compare(exporter, file, 1);
        check.compare(exporter, file, rows);
        return 1 + rows;
    }

    private void compare(Exporter exporter, byte[] file, int rows) {
        Tensor observations = Tensor.zeros(preprocessors.space().type(), preprocessors.shape(rows));
        Tensor scores = scores(sample(observations));
        Tensor masks = spaces.masked() ? masks(scores.shape()) : null;
        Map<String, Tensor> inputs = new HashMap<>(Map.of(PolicyGraph.OBSERVATION, observations));
        if (masks != null) {
            inputs.put(PolicyGraph.MASK, masks);
        }
        Tensor actions = spaces.actions().batch(rows);
        exporter.run(file, inputs, Map.of(PolicyGraph.ACTION, actions));
        for (int row = 0; row < rows; row++) {
            if (!agrees(actions, scores, masks, row)) {
                throw new BellmanException(
                        "The exported policy does not choose the same actions as the run's, so no file was written."
                                + " A network or preprocessor of your own must treat each row of a batch alone, and as its filter does.");
            }
        }
    }

    /** Fills {@code observations}, and returns what the preprocessors make of them. */
    private Tensor sample(Tensor observations) {
        int rows = observations.shape().dim(0);
        Tensor frames = preprocessors.space().batch(rows * preprocessors.frames());
        Tensor preprocessed = model.preprocessing().outputSpace().batch(rows);
        ObservationStream stream = preprocessors.stages().stream()
                .reduce(Preprocessing.none(preprocessors.space()), Preprocessing::then, (_, later) -> later)
                .newStream();
        for (int frame = 0; frame < rows * preprocessors.frames(); frame++) {
            Object observation = preprocessors.space().sample(random);
            if (observation instanceof float[] values) {
                IntStream.range(0, values.length)
                        .filter(i -> Math.abs(values[i]) > WILD)
                        .forEach(i -> values[i] = (float) random.nextGaussian());
            }
            preprocessors.space().write(observation, frames, frame);
            stream.write(observation, preprocessed, frame / preprocessors.frames());
        }
        observations.set(frames);
        return preprocessed;
    }

    private Tensor scores(Tensor preprocessed) {
        Node input = Node.input("observations", preprocessed.type(), preprocessed.shape());
        Node scores = model.algorithm().policy(input).outputs().getFirst();
        Routine routine = model.backend().compile(Graph.of(scores));
        routine.bind(input, preprocessed);
        routine.run();
        return routine.result(scores);
    }

    private Tensor masks(Shape shape) {
        Tensor masks = Tensor.zeros(DataType.BYTE, shape);
        for (int i = 0; i < shape.size(); i++) {
            // As many draws as there are actions leave about two in three legal, and never none.
            masks.bytes()[i / shape.dim(1) * shape.dim(1) + random.nextInt(shape.dim(1))] = 1;
        }
        return masks;
    }

    private boolean agrees(Tensor actions, Tensor scores, @Nullable Tensor masks, int row) {
        int offset = row * scores.rowSize();
        if (spaces.actions() instanceof Box box) {
            float[] expected = box.read(scores, row);
            box.clip(expected);
            return IntStream.range(0, expected.length).allMatch(i -> close(actions.get(offset + i), expected[i]));
        }
        int action = actions.ints()[row];
        return Choices.isLegal(masks, row, action)
                && close(scores.get(offset + action), scores.get(offset + Choices.best(scores, masks, row)));
    }

    private static boolean close(double actual, double expected) {
        return Math.abs(actual - expected) <= TOLERANCE * Math.max(1, Math.abs(expected));
    }
}
