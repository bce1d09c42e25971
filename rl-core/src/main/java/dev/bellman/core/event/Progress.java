package dev.bellman.core.event;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * How far training has come.
 *
 * @param seconds the time spent training, over all the times that the run was resumed
 * @param meanReturn over the last 100 episodes, if there are any
 * @param metrics the latest figures, by TensorBoard tag
 */
public record Progress(
        long steps,
        long updates,
        long episodes,
        double seconds,
        OptionalDouble meanReturn,
        Map<String, Double> metrics) {}
