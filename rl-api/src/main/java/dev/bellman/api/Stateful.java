package dev.bellman.api;

/** Something whose state a checkpoint holds. */
public interface Stateful {
    /**
     * Passes every piece of mutable state through {@code state}. The same method saves and restores, so the two
     * cannot drift apart: {@code steps = state.sync("steps", steps)}. Saving must change nothing.
     */
    void sync(State state);
}
