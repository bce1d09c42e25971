package dev.bellman.api.memory;

/**
 * How a memory sums rewards.
 *
 * @param steps the n of n-step returns
 * @param discount the factor on each later reward
 */
public record Horizon(int steps, double discount) {}
