package dev.bellman.core.export;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.policy.Model;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** A policy as one graph, from observations to its most likely legal action. */
record PolicyGraph(Model model, Intake intake) {
    static final String OBSERVATION = "observation";
    static final String MASK = "action_mask";
    static final String ACTION = "action";

    /** The outputs are the action, then what a caller needs to explore or to sample by itself. */
    Exporter.Ports ports(int rows) {
        List<Node> inputs =
                new ArrayList<>(List.of(Node.input(OBSERVATION, intake.space().type(), intake.shape(rows))));
        PolicyHead head = model.algorithm().policy(intake.preprocess(inputs.getFirst()));
        Node first = head.outputs().getFirst();
        Node legal = first;
        if (model.recipe().spaces().masked()) {
            inputs.add(Node.input(MASK, DataType.BYTE, first.shape()));
            legal = first.masked(inputs.getLast());
        }
        SequencedMap<String, Node> outputs = new LinkedHashMap<>();
        outputs.put(
                ACTION, model.recipe().spaces().actions() instanceof Box box ? clipped(first, box) : legal.argMax());
        switch (head) {
            case PolicyHead.Values _ -> outputs.put("values", legal);
            case PolicyHead.Categorical _ -> outputs.put("probabilities", legal.softmax());
            case PolicyHead.Gaussian(Node mean, Node deviation) -> {
                outputs.put("mean", mean);
                outputs.put("deviation", deviation);
            }
        }
        return new Exporter.Ports(inputs, outputs);
    }

    private static Node clipped(Node actions, Box box) {
        float[] low = new float[box.shape().size()];
        float[] high = new float[low.length];
        for (int i = 0; i < low.length; i++) {
            low[i] = box.low(i);
            high[i] = box.high(i);
        }
        int rows = actions.dim(0);
        return actions.reshape(box.shape().prepend(rows))
                .max(Node.constant(Tensor.ofFloats(box.shape(), low)).repeatRows(rows))
                .min(Node.constant(Tensor.ofFloats(box.shape(), high)).repeatRows(rows));
    }
}
