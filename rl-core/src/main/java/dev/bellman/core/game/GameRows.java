package dev.bellman.core.game;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.game.Match;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Copies of a game as a vector environment, with a row for each agent and a shard for each copy. A row is due when its agent is to
 * act or its episode has ended, and its reward is all that the agent earned since it last acted.
 */
public final class GameRows implements StreamEnvironment<Object, Object>, Stateful {
    private static final int MOST_GAMES_WITHOUT_DECISION = 10_000;

    private final List<TrainingMatches> copies;
    private final int agents;
    private final boolean[] due;

    /** The rows whose agent has acted in its present episode. */
    private final boolean[] acted;

    /** Those of them whose agent has since left. Their episodes stay open for rewards until the game ends or another agent joins. */
    private final boolean[] gone;

    private final List<Map<String, Double>> metrics;

    /** The copies stay their owner's to close. */
    @SuppressWarnings("unchecked") // A game is given only values of its own spaces.
    public GameRows(List<Environment<?, ?>> games, PolicyPool pool, long seed, int stepLimit) {
        copies = IntStream.range(0, games.size())
                .mapToObj(copy -> new TrainingMatches(
                        ((GameEnvironment<Object, Object>) games.get(copy)).game(),
                        pool,
                        Rng.derive(seed, copy),
                        stepLimit))
                .toList();
        agents = copies.getFirst().game().agents();
        due = new boolean[copies.size() * agents];
        acted = new boolean[due.length];
        gone = new boolean[due.length];
        metrics = new ArrayList<>(Collections.nCopies(due.length, Map.of()));
    }

    @Override
    public Space<Object> observationSpace() {
        return copies.getFirst().game().observationSpace();
    }

    @Override
    public ActionSpace<Object> actionSpace() {
        return copies.getFirst().game().actionSpace();
    }

    @Override
    public int shardRows() {
        return agents;
    }

    @Override
    public boolean isDue(int row) {
        return due[row];
    }

    /** An agent's episode starts at its next decision, in a game that has a seed of its own. */
    @Override
    public void reset(int row, long seed, StepBatch batch) {
        TrainingMatches copy = copies.get(row / agents);
        int first = row - row % agents;
        if (!copy.hasStarted() || copy.isLost()) {
            Arrays.fill(acted, first, first + agents, false);
            Arrays.fill(gone, first, first + agents, false);
            copy.startNext();
            playOthers(copy, first, batch);
        }
        due[row] = false;
        offerTurn(copy, row, batch);
    }

    @Override
    public void step(int from, int to, StepBatch batch) {
        TrainingMatches copy = copies.get(from / agents);
        for (int row = from; row < to; row++) {
            if (due[row]) {
                copy.match().choose(row - from, batch.action(row));
                acted[row] = true;
                due[row] = false;
            }
        }
        playTurn(copy, from, batch);
        playOthers(copy, from, batch);
        for (int row = from; row < to; row++) {
            if (!due[row]) {
                offerTurn(copy, row, batch);
            }
        }
    }

    @Override
    public Map<String, Double> metrics(int row) {
        return metrics.get(row);
    }

    /** A row has no state of its own: {@link #sync} saves whole games. */
    @Override
    public Optional<Stateful> state(int row) {
        return Optional.of(_ -> {});
    }

    /** The state between rounds. After a restore, {@link #reattach} must follow. */
    @Override
    public void sync(State state) {
        state.sync("due", due);
        state.sync("acted", acted);
        state.sync("gone", gone);
        for (int copy = 0; copy < copies.size(); copy++) {
            state.sync(Integer.toString(copy), copies.get(copy));
        }
    }

    /** Shows the restored games in the batch, and returns the rows of those that could not be restored, which need a reset. */
    public int[] reattach(StepBatch batch) {
        for (int row = 0; row < due.length; row++) {
            if (due[row] && !copies.get(row / agents).isLost()) {
                write(copies.get(row / agents).game(), row, true, batch);
            }
        }
        return IntStream.range(0, due.length)
                .filter(row -> copies.get(row / agents).isLost())
                .toArray();
    }

    /** Plays on, through further games if need be, until the policy is to act. */
    private void playOthers(TrainingMatches copy, int first, StepBatch batch) {
        int games = 0;
        while (!awaitsAny(copy.match())) {
            games += playTurn(copy, first, batch) ? 1 : 0;
            if (games > MOST_GAMES_WITHOUT_DECISION) {
                throw new BellmanException(
                        MOST_GAMES_WITHOUT_DECISION + " games ended in which no agent acted: check isActing");
            }
        }
    }

    private boolean awaitsAny(Match<Object> match) {
        for (int agent = 0; agent < agents; agent++) {
            if (match.awaits(agent)) {
                return true;
            }
        }
        return false;
    }

    /** Writes the endings of episodes. If the game has ended, it starts the next and returns true. */
    private boolean playTurn(TrainingMatches copy, int first, StepBatch batch) {
        Game<Object, Object> game = copy.game();
        Match<Object> match = copy.match();
        copy.playTurn();
        boolean ended = match.hasEnded();
        for (int agent = 0; agent < agents; agent++) {
            int row = first + agent;
            gone[row] |= acted[row] && match.hasLeft(agent);
            if (acted[row] && (ended || (gone[row] && game.isPresent(agent)))) {
                write(game, row, false, batch);
                batch.rewards()[row] = match.takeReward(agent);
                batch.terminated()[row] = gone[row] || game.isOver();
                batch.truncated()[row] = !batch.terminated()[row];
                metrics.set(row, ended && game instanceof Measured own ? new HashMap<>(own.metrics()) : Map.of());
                due[row] = true;
                acted[row] = false;
                gone[row] = false;
            }
        }
        if (ended) {
            copy.startNext();
        }
        return ended;
    }

    private void offerTurn(TrainingMatches copy, int row, StepBatch batch) {
        if (copy.match().awaits(row % agents)) {
            write(copy.game(), row, true, batch);
            // Before its first decision an agent has earned nothing by it, and the reward of an opening is not read.
            batch.rewards()[row] = copy.match().takeReward(row % agents);
            batch.terminated()[row] = false;
            batch.truncated()[row] = false;
            due[row] = true;
        }
    }

    private void write(Game<Object, Object> game, int row, boolean acting, StepBatch batch) {
        AgentViews.write(game, row % agents, acting, batch, row);
        Tensor states = batch.criticStates();
        if (states != null) {
            try {
                game.stateSpace().orElseThrow().write(game.state(row % agents), states, row);
            } catch (IllegalArgumentException e) {
                throw new BellmanException(
                        "the state for agent " + row % agents + " is not valid: " + e.getMessage(), e);
            }
        }
    }
}
