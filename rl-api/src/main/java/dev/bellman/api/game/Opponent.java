package dev.bellman.api.game;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.Tensor;
import java.util.stream.IntStream;

/**
 * Plays for an agent of one copy of a {@link Game}, in the place of the policy.
 *
 * @param <A> an action
 */
@FunctionalInterface
public interface Opponent<A> {
    /** A legal action for an agent that is acting. All its chance comes from {@code random}. */
    A act(int agent, Rng random);

    /** The agent has left the game, so what is remembered of it no longer holds. */
    default void left(int agent) {}

    /** Takes a random legal action. */
    @SuppressWarnings("unchecked") // It is drawn from the game's action space.
    static <O, A> Opponent<A> random(Game<O, A> game) {
        ActionSpace<A> space = game.actionSpace();
        if (space instanceof RecordSpace<?> record) {
            ActionParts parts = new ActionParts(game.observationSpace(), record);
            Tensor seen = game.observationSpace().batch(1);
            return (agent, random) -> {
                game.observationSpace().write(game.observe(agent), seen, 0);
                Constrained<A> legal = action -> game.isLegal(agent, action);
                return (A) parts.sample(seen, 0, legal, random).orElseThrow(() -> Match.stuck(agent));
            };
        }
        if (space instanceof Discrete discrete) {
            return (agent, random) -> {
                int[] legal = IntStream.range(0, discrete.count())
                        .filter(action -> game.isLegal(agent, (A) Integer.valueOf(action)))
                        .toArray();
                if (legal.length == 0) {
                    throw Match.stuck(agent);
                }
                return (A) Integer.valueOf(legal[random.nextInt(legal.length)]);
            };
        }
        return (agent, random) -> space.sample(random);
    }
}
