package dev.bellman.api.game;

import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The rules of a task with several agents, numbered from 0, which take turns or act at once. {@link GameEnvironment#of} makes an
 * environment of it. All agents have the same spaces, and one policy learns from the decisions of all.
 *
 * <p>A game must follow from its seed and its actions alone. One thread at a time calls each copy. It may also implement
 * {@link dev.bellman.api.env.Rendered}, {@link dev.bellman.api.env.Measured} or {@link Dealt}, and {@link dev.bellman.api.Stateful} if it is too long for a checkpoint to replay.
 *
 * @param <O> what an agent sees
 * @param <A> an agent's action
 */
public interface Game<O, A> extends AutoCloseable {
    /** The most agents that take part at once. */
    int agents();

    Space<O> observationSpace();

    ActionSpace<A> actionSpace();

    /**
     * Whether an agent may have to act without knowing all that its opponents know or are doing, as with cards or simultaneous moves.
     * The policy then always samples, since a predictable one can be exploited. With a single team it makes no difference.
     */
    boolean hasHiddenInformation();

    /** Starts a game, forgetting all earlier ones. */
    void reset(long seed);

    /** Whether the next {@link #step} takes an action from this agent, which must be present. Any number of agents may be acting. */
    boolean isActing(int agent);

    /** What the agent sees now, from its own side. It may be asked at any time: off its turn, while absent, and after the end. */
    O observe(int agent);

    /** Whether an acting agent may take a discrete or record action. It may take at least one. */
    default boolean isLegal(int agent, A action) {
        return true;
    }

    /**
     * Plays one turn. Bellman never calls this on a game that is over.
     *
     * @param actions by agent: a legal action for each one that is acting
     * @param rewards zeros by agent, for what each earns in this turn, whether it acted or not. A reward counts for that agent's
     *     latest decision
     */
    void step(List<A> actions, double[] rewards);

    boolean isOver();

    /** Whether the agent takes part now. Its episode terminates when it leaves, though what it earns while absent still counts, such as its team's win.
     * Whoever joins under its number in a later turn starts a new one. */
    default boolean isPresent(int agent) {
        return true;
    }

    /** The agent's team, which never changes. By default each plays for itself; a cooperative task puts all in team 0. */
    default int team(int agent) {
        return agent;
    }

    /**
     * Above 1, each role has layers of its own. An observation is then a {@link Box} that ends in one number for each role: 1 for the
     * agent's own, and 0 for the others.
     */
    default int roles() {
        return 1;
    }

    /** The space of {@link #state}, if the game gives one. */
    default Optional<Box> stateSpace() {
        return Optional.empty();
    }

    /** The whole state from the agent's side. A critic that can learns its values from this; the policy never sees it. */
    default float[] state(int agent) {
        throw new UnsupportedOperationException("A game with a stateSpace must give its state");
    }

    /** Hand-written players by name, which play on this copy and change nothing in it. In a cooperative task they are its baselines. */
    default Map<String, Opponent<A>> opponents() {
        return Map.of();
    }

    /** The number of turns after which Bellman truncates a game. */
    default OptionalInt stepLimit() {
        return OptionalInt.empty();
    }

    @Override
    default void close() {}
}
