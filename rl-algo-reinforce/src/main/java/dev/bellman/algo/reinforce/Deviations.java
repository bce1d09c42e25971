package dev.bellman.algo.reinforce;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Shape;
import dev.bellman.nn.ActionScale;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the learned deviations of continuous actions within bounds: an entropy bonus would raise an idle one for ever. */
final class Deviations {
    private final @Nullable Routine bound;

    Deviations(ActorCritic algorithm, NetworkBackend backend) {
        if (algorithm.task().actions() instanceof Box box) {
            Variable logs = new Variable(
                    "agent/policy/log_deviation", Shape.of(box.shape().size()));
            Node bounded = new ActionScale(box)
                    .boundLogDeviations(logs.read(), algorithm.settings().initialDeviation());
            bound = backend.compile(new Graph(List.of(), List.of(new Update.Assign(logs, bounded))));
        } else {
            bound = null;
        }
    }

    void bound() {
        if (bound != null) {
            bound.run();
        }
    }
}
