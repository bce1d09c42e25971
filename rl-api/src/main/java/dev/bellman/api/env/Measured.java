package dev.bellman.api.env;

import java.util.Map;

/** An environment with figures of its own, such as cost or lateness, that logs, reports and sweeps show beside the return. */
public interface Measured {
    /**
     * The figures of the episode so far, by name. Bellman asks when an episode has ended, and averages over episodes. A figure that is
     * missing or not finite, such as the mean lateness of no jobs, leaves that episode out of its average.
     */
    Map<String, Double> metrics();
}
