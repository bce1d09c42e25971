package dev.bellman.api.game;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.space.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Game} under way, with {@link Opponent}s in some seats. It keeps each agent's rewards until they are asked for, and applies
 * the step limit.
 *
 * @param <A> an action
 */
public final class Match<A> implements Stateful {
    /** Without a step limit, a game that goes on for so long without a decision of the policy's is taken to be stuck. */
    private static final int MOST_TURNS_WITHOUT_DECISION = 1_000_000;

    private final Game<?, A> game;
    private final int stepLimit;
    private final List<@Nullable Opponent<A>> opponents;
    private final List<@Nullable A> actions;
    private final double[] earned;
    private final double[] pending;
    private final double[] returns;
    private final boolean[] present;
    private final boolean[] left;
    private Rng random = new Rng(0);
    private int turns;
    private int turnsWithoutDecision;

    public Match(Game<?, A> game, int stepLimit) {
        int agents = game.agents();
        this.game = game;
        this.stepLimit = stepLimit;
        opponents = new ArrayList<>(Collections.nCopies(agents, null));
        actions = new ArrayList<>(Collections.nCopies(agents, null));
        earned = new double[agents];
        pending = new double[agents];
        returns = new double[agents];
        present = new boolean[agents];
        left = new boolean[agents];
    }

    /** Starts a game. {@code seating} gives each agent's opponent, or null where the caller {@link #choose chooses}. */
    public void start(long seed, IntFunction<@Nullable Opponent<A>> seating) {
        game.reset(seed);
        random = new Rng(Rng.derive(seed, "opponents"));
        turns = 0;
        turnsWithoutDecision = 0;
        Arrays.fill(pending, 0);
        Arrays.fill(returns, 0);
        for (int agent = 0; agent < present.length; agent++) {

            present[agent] = game.isPresent(agent);
            left[agent] = false;
        }
        seat(seating);
        if (game.isOver()) {
            throw new BellmanException("the game is over as soon as it is reset");
        }
    }

    /** Changes who plays the rest of the game. */
    public void seat(IntFunction<@Nullable Opponent<A>> seating) {
        for (int agent = 0; agent < present.length; agent++) {
            opponents.set(agent, seating.apply(agent));
        }
    }

    public int turns() {
        return turns;
    }

    /** Whether the game is over or has reached the step limit. */
    public boolean hasEnded() {
        return turns >= stepLimit || game.isOver();
    }

    /** Whether the next turn takes an action from this agent. */
    public boolean isActing(int agent) {
        return present[agent] && !hasEnded() && game.isActing(agent);
    }

    /** Whether that action is the caller's to {@link #choose}. */
    public boolean awaits(int agent) {
        return opponents.get(agent) == null && isActing(agent);
    }

    /** Whether the agent left in the last turn. */
    public boolean hasLeft(int agent) {
        return left[agent];
    }

    /** Whether the action is legal for an agent that is acting. */
    public boolean allows(int agent, A action) {
        return game.actionSpace() instanceof Box
                || (game.actionSpace().contains(action) && game.isLegal(agent, action));
    }

    public void choose(int agent, A action) {
        actions.set(agent, action);
        turnsWithoutDecision = 0;
    }

    /** The agent's action in the last turn, or null if it took none. */
    public @Nullable A action(int agent) {
        return actions.get(agent);
    }

    /** Plays one turn, with the actions that were chosen and the opponents'. */
    @SuppressWarnings("NullAway") // A game reads only the actions of the agents that are acting.
    public void playTurn() {
        if (++turnsWithoutDecision > MOST_TURNS_WITHOUT_DECISION) {
            throw new BellmanException(
                    "a million turns passed in which the game neither ended nor asked the policy to act: check isActing and isOver");
        }
        for (int agent = 0; agent < present.length; agent++) {
            Opponent<A> opponent = opponents.get(agent);
            if (!isActing(agent)) {
                actions.set(agent, null);
            } else if (opponent != null) {
                actions.set(agent, legal(agent, opponent.act(agent, random)));
            }
        }
        Arrays.fill(earned, 0);
        game.step(actions, earned);
        turns++;
        for (int agent = 0; agent < present.length; agent++) {
            if (!Float.isFinite((float) earned[agent])) {
                throw new BellmanException("the reward of agent " + agent + " is " + (float) earned[agent]);
            }
            pending[agent] += earned[agent];
            returns[agent] += earned[agent];
            boolean stays = game.isPresent(agent);
            left[agent] = present[agent] && !stays;
            present[agent] = stays;
            Opponent<A> opponent = opponents.get(agent);
            if (left[agent] && opponent != null) {
                opponent.left(agent);
            }
        }
    }

    /** What the agent has earned since this was last asked. */
    public double takeReward(int agent) {
        double reward = pending[agent];
        pending[agent] = 0;
        return reward;
    }

    /** 1, 0 or -1, as the mean return of the agent's team is above that of the best other team, equal to it, or below. */
    public int outcome(int agent) {
        Map<Integer, Double> byTeam = IntStream.range(0, returns.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        game::team, HashMap::new, Collectors.averagingDouble(member -> returns[member])));
        double own = Objects.requireNonNull(byTeam.remove(game.team(agent)));
        return (int)
                Math.signum(own - byTeam.values().stream().max(Double::compare).orElse(own));
    }

    /** Its state is neither the game's nor the opponents'. */
    @Override
    public void sync(State state) {
        turns = state.sync("turns", turns);
        state.sync("random", random);
        state.sync("pending", pending);
        state.sync("returns", returns);
        state.sync("present", present);
    }

    static BellmanException stuck(int agent) {
        return new BellmanException("agent " + agent + " is acting, and no action is legal");
    }

    private A legal(int agent, @Nullable A action) {
        if (action == null || !allows(agent, action)) {
            throw new BellmanException("an opponent chose " + action + " for agent " + agent + ", which is not legal");
        }
        return action;
    }
}
