package dev.bellman.nn;

/**
 * Generalised advantage estimation (Schulman et al., 2016). An advantage plus its state's value is the lambda-return, which
 * at a lambda of 1 is the discounted reward-to-go.
 *
 * @param stride how far apart a step and its successor lie in the arrays: the number of copies, if they are interleaved
 */
public record AdvantageEstimator(double discount, double lambda, int stride) {
    /**
     * Writes the advantages of the first {@code count} steps.
     *
     * @param ends where a trace stops: at the end of an episode, however it ended, and at each copy's last step
     * @param endValues there, the value of the true next observation, or 0 after termination
     */
    public void estimate(
            float[] rewards, float[] values, boolean[] ends, float[] endValues, int count, float[] advantages) {
        for (int i = count - 1; i >= 0; i--) {
            double future = ends[i] ? endValues[i] : values[i + stride] + lambda * advantages[i + stride];
            advantages[i] = (float) (rewards[i] + discount * future - values[i]);
        }
    }
}
