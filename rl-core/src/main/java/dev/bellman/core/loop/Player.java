package dev.bellman.core.loop;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.game.Contestant;

/** What picks the actions in an evaluation: a policy, a rule or chance. */
interface Player {
    /** Writes an action for each row that is playing, with that row's random stream. */
    void act(Collector collector, Rng[] randoms);

    /** In a game, what plays the rest of its team. The caller closes it. */
    Contestant teammates();

    /** Whether it must play on plain copies, and hear of each one's resets. */
    default boolean needsCopies() {
        return false;
    }

    default void started(int row, Environment<?, ?> copy) {}
}
