package dev.bellman.runtime;

/**
 * Says which record actions are legal now, as the environment's {@code Constrained} did in training.
 *
 * @param <A> an action
 */
@FunctionalInterface
public interface Constraint<A> {
    /** Whether {@code action} is legal. Its picks lie within their lists, and its real numbers are placeholders. */
    boolean isLegal(A action);

    /** False if no legal action shares the first {@code parts} parts of {@code action}. It only shortens the search. */
    default boolean mayBeLegal(A action, int parts) {
        return true;
    }
}
