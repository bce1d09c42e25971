package dev.bellman.core.event;

/**
 * The policy's figure less a baseline's, averaged over the episodes that both played, in a 95% paired t-interval. After one
 * episode the interval is unbounded.
 */
public record Difference(double mean, double low, double high) {}
