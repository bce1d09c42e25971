package dev.bellman.nn;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * The distribution over actions that a {@link PolicyHead} states for a batch. It also chooses
 * actions on the host, one row at a time, from the outputs that were last {@link #load loaded}. A record action has one for each part, and
 * {@link CompiledPolicy} goes through them.
 */
public sealed interface Distribution extends DistributionGraph permits Categorical, DiagonalGaussian, SquashedGaussian {
    static Distribution of(PolicyHead head, ActionSpace<?> space) {
        return of(head, space, null);
    }

    /** With {@code masks} of the legal actions for the graph's side, or null. */
    static Distribution of(PolicyHead head, ActionSpace<?> space, @Nullable Node masks) {
        if (head instanceof PolicyHead.Squashed squashed) {
            return new SquashedGaussian(squashed, (Box) space);
        }
        return head instanceof PolicyHead.Gaussian gaussian
                ? new DiagonalGaussian(gaussian, (Box) space)
                : new Categorical(head, masks);
    }

    /**
     * Takes the head's outputs from a routine that has just computed them.
     *
     * @throws DivergenceException if one is not finite
     */
    void load(Routine routine);

    /** Writes a draw. A continuous one is not clipped to its box. */
    void sample(int row, @Nullable Tensor masks, Rng random, Tensor actions);

    /** Writes the most likely legal action. */
    void mode(int row, @Nullable Tensor masks, Tensor actions);

    /** Writes a legal action, each as likely as the others. */
    void uniform(int row, @Nullable Tensor masks, Rng random, Tensor actions);

    /** The log-probability of a row's action, under the distribution that the row was last {@link #sample drawn} from. */
    float logProbability(int row, Tensor actions);
}
