package dev.bellman.api.game;

/**
 * A small zero-sum {@link Game} for two agents that take turns with discrete actions, whose only chance is one of a few equally likely
 * deals. Bellman walks through all of it to compute a policy's exact exploitability.
 */
public interface Dealt {
    int deals();

    /** Starts a game from one of the deals, numbered from 0. */
    void deal(int index);
}
