package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Gives each role of a game layers of its own, where an observation ends in one number for each role, positive for the agent's own. */
final class RoleLayers {
    private RoleLayers() {}

    /** Encoded observations with those numbers as 1 and 0, whatever the encoding made of them. */
    static Node mark(Node encoded, Node observations, int roles) {
        if (roles == 1) {
            return encoded;
        }
        int own = encoded.dim(1) - roles;
        return encoded.slice(0, own)
                .concat(observations.flatten().slice(own, own + roles).greater(0));
    }

    /**
     * The features of all roles side by side, which are 0 but for the row's own role, and then the marks. A linear head on them has
     * separate weights and a separate bias for each role.
     */
    static Node features(Parameters parameters, Node marked, int roles, BiFunction<Parameters, Node, Node> layers) {
        if (roles == 1) {
            return layers.apply(parameters, marked);
        }
        int own = marked.dim(1) - roles;
        List<Node> parts = new ArrayList<>();
        for (int role = 0; role < roles; role++) {
            Node features = layers.apply(parameters.child("role" + role), marked.slice(0, own));
            parts.add(features.times(marked.slice(own + role, own + role + 1).broadcast(features.shape())));
        }
        parts.add(marked.slice(own, own + roles));
        return Node.sideBySide(parts);
    }
}
