package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A policy's distribution over actions as nodes of a graph, for a loss or an export. */
public sealed interface DistributionGraph permits Distribution, CompositeDistribution {
    /** Of any head. {@code actions} are those that were taken, on which the later parts of a record action depend. */
    static DistributionGraph of(PolicyHead head, Task task, @Nullable Node masks, Node actions) {
        return head instanceof PolicyHead.Composite composite
                ? new CompositeDistribution(
                        composite,
                        composite.given().apply(actions),
                        task.parts().orElseThrow(),
                        masks)
                : Distribution.of(head, task.actions(), masks);
    }

    /** The log-probability {@code [batch]} of each row's action. */
    Node logProbability(Node actions);

    /** {@code [batch]}. */
    Node entropy();

    /** A penalty {@code [batch]} that keeps every discrete action in use, if there are any. */
    Optional<Node> logBarrier();

    /** The squared distance {@code [batch]} by which continuous means lie outside their range, if there are any. */
    Optional<Node> excess();

    /**
     * The outputs of an exported policy, by name: first the most likely action, which is legal even where the network gives NaN, and then
     * what a caller needs in order to sample.
     */
    SequencedMap<String, Node> exported();
}
