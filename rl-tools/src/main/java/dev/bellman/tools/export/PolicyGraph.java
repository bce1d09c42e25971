package dev.bellman.tools.export;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.Distribution;
import java.util.ArrayList;
import java.util.List;

/** A policy as one graph, from observations to its most likely legal action. */
record PolicyGraph(Model model, ExportedPreprocessors preprocessors) {
    static final String OBSERVATION = "observation";
    static final String MASK = "action_mask";
    static final String ACTION = "action";

    /** The outputs are the action, then what a caller needs to explore or to sample by itself. */
    Exporter.Ports ports(int rows) {
        List<Node> inputs = new ArrayList<>(
                List.of(Node.input(OBSERVATION, preprocessors.space().type(), preprocessors.shape(rows))));
        PolicyHead head = model.algorithm().policy(preprocessors.preprocess(inputs.getFirst()));
        Spaces spaces = model.agentConfig().spaces();
        Node masks = spaces.masked()
                ? Node.input(MASK, DataType.BYTE, head.outputs().getFirst().shape())
                : null;
        if (masks != null) {
            inputs.add(masks);
        }
        return new Exporter.Ports(
                inputs, Distribution.of(head, spaces.actions(), masks).exported());
    }
}
