package dev.bellman.tools.export;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.Distribution;
import dev.bellman.nn.DistributionGraph;
import dev.bellman.nn.Encodings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A policy as one graph, from observations to its most likely legal action. */
final class PolicyGraph {
    static final String MASK = "action_mask";
    static final String ACTION = "action";
    static final String NEXT_STATE = "next_state";

    private final Model model;
    private final ExportedPreprocessors preprocessors;
    private final ObservationPorts observations;
    private final Task task;

    PolicyGraph(Model model, ExportedPreprocessors preprocessors) {
        this.model = model;
        this.preprocessors = preprocessors;
        observations = new ObservationPorts(preprocessors);
        task = model.agentConfig().task();
    }

    ObservationPorts observations() {
        return observations;
    }

    /** The inputs for the environment's own masks, by name, each with its width. Side by side they are the task's masks. */
    SequencedMap<String, Integer> maskInputs() {
        SequencedMap<String, Integer> widths = new LinkedHashMap<>();
        if (model.agentConfig().spaces().masked() && task.actions() instanceof Discrete(int count)) {
            widths.put(MASK, count);
        } else if (model.agentConfig().spaces().masked()) {
            discreteParts().forEach(part -> widths.put(MASK + "/" + part.name(), part.count()));
        }
        return widths;
    }

    /** The outputs are the action or its parts, then what a caller needs to explore or to sample by itself, then any next state. */
    Exporter.Ports ports(int rows) {
        List<Node> inputs = new ArrayList<>(observations.inputs(rows));
        Node seen = preprocessors.preprocess(observations.assemble(inputs));
        List<Node> given = maskInputs().entrySet().stream()
                .map(mask -> Node.input(mask.getKey(), DataType.BYTE, Shape.of(rows, mask.getValue())))
                .toList();
        inputs.addAll(given);
        Node masks = Stream.concat(
                        given.stream().map(Node::toFloat).reduce(Node::concat).stream(), presence(seen).stream())
                .reduce(Node::min)
                .orElse(null);
        PolicyHead policy = model.algorithm().policy(seen);
        PolicyHead head = policy.actionHead();
        SequencedMap<String, Node> outputs = (head instanceof PolicyHead.Composite composite
                        ? DistributionGraph.of(head, task, masks, composite.actions())
                        : Distribution.of(head, task.actions(), masks))
                .exported();
        task.parts().ifPresent(actions -> nameParts(actions, outputs));
        if (policy instanceof PolicyHead.Recurrent recurrent) {
            inputs.add(recurrent.state());
            outputs.put(NEXT_STATE, recurrent.nextState());
        }
        return new Exporter.Ports(inputs, outputs);
    }

    /** Replaces the action by an output for each part: an index for a pick or a category, and otherwise the number. */
    private void nameParts(ActionParts actions, SequencedMap<String, Node> outputs) {
        Node action = outputs.pollFirstEntry().getValue();
        if (task.actions() instanceof Discrete(int count)) {
            Tensor table = actions.space().batch(count);
            IntStream.range(0, count).forEach(index -> actions.writeIndexed(index, table, index));
            action = Node.constant(table).rows(action);
        }
        for (ActionParts.Part part : actions.parts().reversed()) {
            Node value = action.slice(part.column(), part.column() + 1).reshape(action.dim(0));
            outputs.putFirst(
                    ACTION + "/" + part.name(),
                    part.field() instanceof Field.Numbers ? value : Encodings.toInt(value, part.count()));
        }
    }

    /** The masks that keep each pick within its list. */
    private Optional<Node> presence(Node seen) {
        if (discreteParts().stream().allMatch(part -> part.list() == null)) {
            return Optional.empty();
        }
        int rows = seen.dim(0);
        Function<ActionParts.Part, Node> lengths = part -> part.list() == null
                ? Node.scalar(part.count()).broadcast(Shape.of(rows))
                : seen.slice(part.list().countOffset(), part.list().countOffset() + 1)
                        .reshape(rows);
        if (!(task.actions() instanceof Discrete(int count))) {
            return discreteParts().stream()
                    .map(part -> Encodings.below(lengths.apply(part), part.count()))
                    .reduce(Node::concat);
        }
        ActionParts actions = task.parts().orElseThrow();
        Tensor action = actions.space().batch(1);
        return discreteParts().stream()
                .map(part -> {
                    Node indexes = Encodings.constant(count, index -> {
                        actions.writeIndexed(index, action, 0);
                        return action.floats()[part.column()] - part.low();
                    });
                    return lengths.apply(part).repeatColumns(count).greater(indexes.repeatRows(rows));
                })
                .reduce(Node::min);
    }

    private List<ActionParts.Part> discreteParts() {
        return task.parts().stream()
                .flatMap(actions -> actions.parts().stream())
                .filter(part -> !part.isReal())
                .toList();
    }
}
