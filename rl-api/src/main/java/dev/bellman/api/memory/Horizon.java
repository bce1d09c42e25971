package dev.bellman.api.memory;

/**
 * How a memory sums rewards.
 *
 * @param steps the n of n-step returns
 * @param discount the factor on each later reward
 */
public record Horizon(int steps, double discount) {
    /** The factor on what follows a step that took the time {@code elapsed}. */
    public static double discount(double gamma, float elapsed) {
        return elapsed == 1 ? gamma : StrictMath.pow(gamma, elapsed);
    }
}
