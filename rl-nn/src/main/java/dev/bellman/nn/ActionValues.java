package dev.bellman.nn;

import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;

/** A network that gives the value of one action in each row, for any kind of action. */
public record ActionValues(Task task, Trunk trunk, NetworkSettings settings) {
    /** The values {@code [batch]} of {@code actions} at {@link Trunk#encode encoded} observations. */
    public Node of(Parameters parameters, Node encoded, Node actions) {
        if (task.actions() instanceof Discrete) {
            return trunk.actionScores(parameters.child("head"), encoded, trunk.features(parameters, encoded), 1, 1)
                    .pick(actions);
        }
        Node x = trunk.vector(parameters.child("observations"), encoded).concat(encode(encoded, actions));
        for (int i = 0; i < settings.hidden().size(); i++) {
            x = trunk.layers(Math.sqrt(2))
                    .dense(parameters.child("dense" + i), x, settings.hidden().get(i), settings.activation());
        }
        return trunk.head(parameters.child("head"), x, 1, 1).reshape(x.dim(0));
    }

    private Node encode(Node encoded, Node actions) {
        if (task.actions() instanceof Box box) {
            return new ActionScale(box).toUnits(actions);
        }
        return Node.sideBySide(task.parts().orElseThrow().parts().stream()
                .map(part -> RecordHeads.choice(trunk, part, encoded, actions.slice(part.column(), part.column() + 1)))
                .toList());
    }
}
