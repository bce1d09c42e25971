package dev.bellman.core.event;

import java.util.Map;

/**
 * How a rule, or random play, did on the policy's episodes: on all of them, or on the first ones if they take too many steps.
 *
 * @param gain by how much the policy's return is higher
 * @param metricDifferences by how much each of the environment's own figures is higher for the policy
 */
public record BaselineScore(Evaluation evaluation, Difference gain, Map<String, Difference> metricDifferences) {
    /** The name of the baseline that takes random legal actions. */
    public static final String RANDOM = "random";

    /** The name of the baseline that is the policy which the run started from. */
    public static final String START = "start";
}
