package dev.bellman.api.agent;

import dev.bellman.api.graph.Node;

/**
 * A way to learn one task. It is cheap to make and holds no learned state: that lives in its learner and in the backend's
 * variables, so a stored policy can act without a learner.
 */
public interface Algorithm {
    /** A new learner, with the policy's variables initialised in the backend. */
    Learner learner(Resources resources);

    /**
     * States the policy for a batch of observations of any size. The variables that it reads are the policy's weights, and
     * their names are part of the stored format. Byte observations may come as floats from 0 to 255.
     */
    PolicyHead policy(Node observations);

    /** The discount under which a policy's exact value is computed. */
    double discount();
}
