package dev.bellman.algo.offline;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.Imitation;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.PolicyHeads;
import dev.bellman.nn.Trunk;

/**
 * The policy that is learned from a log. It has the layers and the names of the algorithm that would fine-tune it.
 *
 * @param squashed whether that is soft actor-critic, rather than a policy gradient
 */
record PolicyNetwork(Task task, Trunk trunk, boolean squashed) {
    static final String SQUASH =
            "Whether bounded real actions pass through tanh, so that sac can start from the policy; otherwise ppo can.";

    private static final double INITIAL_DEVIATION = 0.5;

    static PolicyNetwork of(Task task, NetworkSettings settings, boolean squash) {
        return new PolicyNetwork(
                task,
                new Trunk(task, settings),
                squash && task.actions() instanceof Box box && ActionScale.isBounded(box));
    }

    /** New parameters under the names of a stored policy. */
    Parameters parameters() {
        return squashed ? new Parameters("policy") : new Parameters("agent").child("policy");
    }

    PolicyHead policy(Node observations) {
        return head(parameters(), trunk.encode(observations));
    }

    PolicyHead head(Parameters parameters, Node encoded) {
        Node features = trunk.features(parameters, encoded);
        return squashed
                ? PolicyHeads.normal(trunk, parameters, features, task.actionCount())
                        .squashed()
                : new PolicyHeads(task, trunk, INITIAL_DEVIATION).head(parameters, encoded, features);
    }

    /** The negative log-likelihood {@code [batch]} of the batch's actions, which {@code actions} reads. */
    Node loss(Parameters parameters, Node encoded, Node actions, Batch batch, Inputs inputs) {
        Tensor masks = batch.find(Columns.MASKS);
        return Imitation.loss(
                head(parameters, encoded), task, masks == null ? null : inputs.of(Columns.MASKS, masks), actions);
    }
}
