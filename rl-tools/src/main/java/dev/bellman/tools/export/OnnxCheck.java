package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Initializers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Compares an ONNX file's actions with the policy's own, on random observations put through the real preprocessors. */
final class OnnxCheck {
    private final Model model;
    private final ExportedPreprocessors preprocessors;
    private final PolicyGraph graph;
    private final Task task;
    private final ActionCheck check;
    private final Rng random = new Rng(0);

    private OnnxCheck(Model model, ExportedPreprocessors preprocessors, PolicyGraph graph) {
        this.graph = graph;
        this.model = model;
        this.preprocessors = preprocessors;
        this.task = model.agentConfig().task();
        check = new ActionCheck(task);
    }

    /** Returns the number of observations compared, or throws {@link BellmanException}. */
    static int run(
            Exporter exporter, byte[] file, Model model, ExportedPreprocessors preprocessors, PolicyGraph graph) {
        OnnxCheck self = new OnnxCheck(model, preprocessors, graph);
        int rows = ActionCheck.rows(preprocessors.shape(1));
        self.compare(exporter, file, 1);
        self.compare(exporter, file, rows);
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
        check.requireSame(policy, step, List.copyOf(chosen.values()));
        Tensor next = outputs.get(PolicyGraph.NEXT_STATE);
        if (state != null
                && next != null
                && !IntStream.range(0, state.shape().size())
                        .allMatch(i -> ActionCheck.close(next.get(i), state.get(i)))) {
            throw ActionCheck.mismatch("reach the same next state");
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
            Object observation = ActionCheck.sample(preprocessors.space(), random);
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
        check.keepPicksInside(step);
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
}
