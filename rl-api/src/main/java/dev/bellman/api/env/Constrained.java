package dev.bellman.api.env;

/**
 * An environment whose actions are records, not all of which are legal in every state. Bellman chooses an action's parts in their
 * order, each among the values for which some legal action begins that way.
 *
 * @param <A> an action
 */
@FunctionalInterface
public interface Constrained<A> {
    /**
     * Whether {@code action} is legal now. Its picks lie within their lists. Its real numbers are placeholders, and cannot be
     * constrained. At least one action is legal, unless the episode has ended.
     */
    boolean isLegal(A action);

    /**
     * False if no legal action shares the first {@code parts} parts of {@code action}, whose others are placeholders. It only saves
     * time: to rule a value out, Bellman otherwise tries every way to complete it.
     */
    default boolean mayBeLegal(A action, int parts) {
        return true;
    }
}
