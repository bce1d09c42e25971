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

    /** Legal scores are held within this, and so above the score that {@link Node#masked} gives the others. */
    private static final double MOST_SCORE = 1e29;

    /** The outputs are the action, then what a caller needs to explore or to sample by itself. */
    Exporter.Ports ports(int rows) {
        List<Node> inputs =
                new ArrayList<>(List.of(Node.input(OBSERVATION, intake.space().type(), intake.shape(rows))));
        PolicyHead head = model.algorithm().policy(intake.preprocess(inputs.getFirst()));
        Node first = head.outputs().getFirst();
        // No comparison holds for NaN, so it counts as the lowest score.
        Node legal = first.greater(-MOST_SCORE).select(first.min(MOST_SCORE), first.filled(-MOST_SCORE));
        if (model.recipe().spaces().masked()) {
            inputs.add(Node.input(MASK, DataType.BYTE, first.shape()));
            legal = legal.masked(inputs.getLast());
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
            low[i] = Math.max(box.low(i), -Float.MAX_VALUE);
            high[i] = Math.min(box.high(i), Float.MAX_VALUE);
        }
        int rows = actions.dim(0);
        Node isNumber = actions.abs().greater(-1);
        return isNumber.select(actions, actions.filled(0))
                .reshape(box.shape().prepend(rows))
                .max(Node.constant(Tensor.ofFloats(box.shape(), low)).repeatRows(rows))
                .min(Node.constant(Tensor.ofFloats(box.shape(), high)).repeatRows(rows));
    }
}
