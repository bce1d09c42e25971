package dev.bellman.nn;

import dev.bellman.api.memory.Horizon;
import java.util.Arrays;
import java.util.stream.IntStream;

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
        float[] elapsed = new float[count];
        Arrays.fill(elapsed, 1);
        estimate(
                rewards,
                elapsed,
                values,
                ends,
                endValues,
                IntStream.range(stride, stride + count).toArray(),
                advantages);
    }

    /** Likewise for steps that took the time {@code elapsed}, each with the later position of its successor, whatever the stride. */
    public void estimate(
            float[] rewards,
            float[] elapsed,
            float[] values,
            boolean[] ends,
            float[] endValues,
            int[] successors,
            float[] advantages) {
        for (int i = successors.length - 1; i >= 0; i--) {
            double future = ends[i] ? endValues[i] : values[successors[i]] + lambda * advantages[successors[i]];
            advantages[i] = (float) (rewards[i] + Horizon.discount(discount, elapsed[i]) * future - values[i]);
        }
    }
}
