package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Distribution;
import dev.bellman.nn.Initializers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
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
    private final PolicyGraph graph;
    private final Task task;
    private final Rng random = new Rng(0);

    private SelfCheck(Model model, ExportedPreprocessors preprocessors, PolicyGraph graph) {
        this.graph = graph;
        this.model = model;
        this.preprocessors = preprocessors;
        this.task = model.agentConfig().task();
    }

    /** Returns the number of observations compared, or throws {@link BellmanException}. */
    static int run(
            Exporter exporter, byte[] file, Model model, ExportedPreprocessors preprocessors, PolicyGraph graph) {
        SelfCheck check = new SelfCheck(model, preprocessors, graph);
        int rows = Math.clamp(MOST_ELEMENTS / preprocessors.shape(1).size(), 2, MOST_ROWS);
        check.compare(exporter, file, 1);
        check.compare(exporter, file, rows);
        return 1 + rows;
    }

    private void compare(Exporter exporter, byte[] file, int rows) {
        Tensor observations = Tensor.zeros(preprocessors.space().type(), preprocessors.shape(rows));
        Transitions step = Transitions.allocate(task.withCopies(rows));
        step.observations().set(sample(observations));
        Map<String, Tensor> inputs = new HashMap<>(graph.observations().values(observations));
        inputs.putAll(drawMasks(step));
        Map<String, Tensor> chosen = new LinkedHashMap<>();
        graph.ports(rows).outputs().forEach((name, node) -> {
            if (name.split("/", -1)[0].equals(PolicyGraph.ACTION)) {
                chosen.put(name, Tensor.zeros(node.type(), node.shape()));
            }
        });
        CompiledPolicy policy = model.compile(rows);
        Tensor state = policy.state().current();
        Map<String, Tensor> outputs = new HashMap<>(chosen);
        if (state != null) {
            state.set(Initializers.uniform(1).initialize(state.shape(), random));
            inputs.put(PolicyHead.Recurrent.STATE, state);
            outputs.put(PolicyGraph.NEXT_STATE, Tensor.zeros(DataType.FLOAT, state.shape()));
        }
        exporter.run(file, inputs, outputs);
        List<Tensor> byPart = byPart(List.copyOf(chosen.values()), rows);
        // The policy follows the file's choices, so that a tie in one part does not count against the next.
        policy.act(
                step.observations(),
                step.masks(),
                step.actions(),
                PartMasks.NONE,
                _ -> true,
                (distribution, row, part, masks, actions) -> {
                    distribution.mode(row, masks, actions);
                    if (!agrees(distribution, byPart.get(part), actions, masks, row, part)) {
                        throw mismatch("choose the same actions");
                    }
                    actions.setRow(row, byPart.get(part), row);
                });
        Tensor next = outputs.get(PolicyGraph.NEXT_STATE);
        if (state != null
                && next != null
                && !IntStream.range(0, state.shape().size()).allMatch(i -> close(next.get(i), state.get(i)))) {
            throw mismatch("reach the same next state");
        }
    }

    private static BellmanException mismatch(String what) {
        return new BellmanException(
                "The exported policy does not " + what + " as the run's, so no file was written."
                        + " A network or preprocessor of your own must treat each row of a batch alone, and as its filter does.");
    }

    /** The file's actions as the agent would hold them, a tensor for each of its distributions. */
    private List<Tensor> byPart(List<Tensor> outputs, int rows) {
        if (task.parts().isEmpty()) {
            return outputs;
        }
        ActionParts actions = task.parts().get();
        Tensor whole = actions.space().batch(rows);
        List<Tensor> parts = new ArrayList<>();
        for (ActionParts.Part part : actions.parts()) {
            Tensor output = outputs.get(parts.size());
            IntStream.range(0, rows)
                    .forEach(row -> whole.floats()[row * whole.rowSize() + part.column()] = (float) output.get(row));
            parts.add(part.isReal() ? output : indexes(rows, row -> (int) (output.get(row) - part.low())));
        }
        return switch (task.actions()) {
            case RecordSpace<?> _ -> parts;
            case Box _ -> List.of(whole);
            case Discrete _ -> List.of(indexes(rows, row -> actions.index(whole, row)));
        };
    }

    private static Tensor indexes(int rows, IntUnaryOperator index) {
        return Tensor.ofInts(Shape.of(rows), IntStream.range(0, rows).map(index).toArray());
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

    /** Fills the step's masks, and returns the file's inputs for them. Where the environment has its own, about two values in three are legal. */
    private Map<String, Tensor> drawMasks(Transitions step) {
        Tensor masks = step.masks();
        Map<String, Tensor> inputs = new HashMap<>();
        if (masks == null) {
            return inputs;
        }
        task.parts()
                .ifPresent(actions ->
                        IntStream.range(0, step.size()).forEach(row -> keepPicksInside(actions, step, masks, row)));
        int offset = 0;
        for (Map.Entry<String, Integer> input : graph.maskInputs().entrySet()) {
            int width = input.getValue();
            Tensor given = Tensor.zeros(DataType.BYTE, Shape.of(step.size(), width));
            for (int row = 0; row < step.size(); row++) {
                // A list is never empty here, so its first element keeps some value legal.
                int kept = task.parts().isPresent() ? 0 : random.nextInt(width);
                for (int i = 0; i < width; i++) {
                    given.bytes()[row * width + i] = (byte) (i == kept || random.nextInt(3) > 0 ? 1 : 0);
                    masks.bytes()[row * masks.rowSize() + offset + i] &= given.bytes()[row * width + i];
                }
            }
            inputs.put(input.getKey(), given);
            offset += width;
        }
        return inputs;
    }

    private void keepPicksInside(ActionParts actions, Transitions step, Tensor masks, int row) {
        if (task.actions() instanceof Discrete) {
            actions.writeFlatMask(step.observations(), row, null, masks);
            return;
        }
        IntStream.range(0, actions.parts().size())
                .filter(part -> !actions.parts().get(part).isReal())
                .forEach(part -> actions.writeMask(part, step.observations(), step.actions(), row, null, masks));
    }

    private boolean agrees(
            Distribution distribution, Tensor actual, Tensor expected, @Nullable Tensor masks, int row, int part) {
        if (distribution instanceof Categorical categorical) {
            Tensor scores = categorical.scores();
            int action = actual.ints()[row];
            return action < scores.rowSize()
                    && Choices.isLegal(masks, row, action)
                    && close(
                            scores.get(row * scores.rowSize() + action),
                            scores.get(row * scores.rowSize() + expected.ints()[row]));
        }
        Box box = task.actions() instanceof Box whole
                ? whole
                : box(task.parts().orElseThrow().parts().get(part));
        float[] wanted = box.read(expected, row);
        box.clip(wanted);
        return IntStream.range(0, wanted.length).allMatch(i -> close(actual.get(row * wanted.length + i), wanted[i]));
    }

    private static Box box(ActionParts.Part part) {
        return Box.of(part.low(), part.high(), 1);
    }

    private static boolean close(double actual, double expected) {
        return Math.abs(actual - expected) <= TOLERANCE * Math.max(1, Math.abs(expected));
    }
}
