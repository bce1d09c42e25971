package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rule of learning to take logged actions. */
public final class Imitation {
    /** In halves of an action's range. Without it, an action that never varies would have an infinite density. */
    private static final double LEAST_DEVIATION = 0.01;

    private Imitation() {}

    /**
     * The negative log-likelihood {@code [batch]} of each row's action. A real number is measured from the action that the policy would
     * take, after clipping or squashing, since logged ones often lie exactly on a bound.
     */
    public static Node loss(PolicyHead head, Task task, @Nullable Node masks, Node actions) {
        PolicyHead taken = head instanceof PolicyHead.Composite composite
                ? parts(composite, task.parts().orElseThrow().parts())
                : asTaken(head, task.actions());
        return DistributionGraph.of(taken, task, masks, actions)
                .logProbability(actions)
                .negate();
    }

    private static PolicyHead parts(PolicyHead.Composite head, List<ActionParts.Part> parts) {
        UnaryOperator<List<PolicyHead>> taken = heads -> IntStream.range(0, parts.size())
                .mapToObj(i -> asTaken(heads.get(i), RecordHeads.space(parts.get(i))))
                .toList();
        return new PolicyHead.Composite(
                head.actions(), head.parts(), head.given().andThen(taken), head.leading());
    }

    private static PolicyHead asTaken(PolicyHead head, ActionSpace<?> space) {
        if (!(space instanceof Box box)) {
            return head;
        }
        ActionScale scale = new ActionScale(box);
        Node mean = head.outputs().getFirst();
        Node deviation = head.outputs().getLast();
        Node least = scale.toDistances(deviation.filled(LEAST_DEVIATION));
        if (head instanceof PolicyHead.Squashed) {
            return new PolicyHead.Gaussian(
                    scale.toActions(mean.tanh()), scale.toDistances(deviation).plus(least));
        }
        // The gradient passes the clipping, so a mean that is wrongly outside its range comes back.
        Node clipped =
                Distribution.of(head, box).exported().firstEntry().getValue().flatten();
        return new PolicyHead.Gaussian(mean.plus(clipped.minus(mean).stopGradient()), deviation.plus(least));
    }
}
