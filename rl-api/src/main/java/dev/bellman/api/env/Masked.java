package dev.bellman.api.env;

/** An environment with discrete actions, not all of which are legal in every state. */
public interface Masked {
    /** Whether {@code action} is legal now. At least one is, unless the episode has terminated. */
    boolean isLegal(int action);
}
