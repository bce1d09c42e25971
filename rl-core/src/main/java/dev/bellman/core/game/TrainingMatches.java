package dev.bellman.core.game;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Match;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.game.FrozenPolicy.Seat;
import dev.bellman.core.loop.ActionLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a game in training: its matches one after another, each seeded by its number, with some agents played by a member of
 * the pool. A checkpoint restores the match under way by replaying its actions.
 */
final class TrainingMatches implements Stateful {
    private final Game<Object, Object> game;
    private final Match<Object> match;
    private final PolicyPool pool;
    private final long seed;
    private final ActionLog log = new ActionLog();
    private final Tensor action;
    private final List<@Nullable Seat> seats;
    private long number = -1;
    private int rival;
    private int learningTeam;
    private boolean lost;

    TrainingMatches(Game<Object, Object> game, PolicyPool pool, long seed, int stepLimit) {
        this.game = game;
        this.pool = pool;
        this.seed = seed;
        match = new Match<>(game, stepLimit);
        action = game.actionSpace().batch(1);
        seats = new ArrayList<>(Collections.nCopies(game.agents(), null));
    }

    Game<Object, Object> game() {
        return game;
    }

    Match<Object> match() {
        return match;
    }

    boolean hasStarted() {
        return number >= 0;
    }

    /** Whether the last restore failed to come back to its match, so that another must start. */
    boolean isLost() {
        return lost;
    }

    void startNext() {
        number++;
        Rng random = new Rng(Rng.derive(matchSeed(), "pool"));
        rival = pool.draw(random);
        learningTeam = game.team(random.nextInt(seats.size()));
        log.clear();
        lost = false;
        match.start(matchSeed(), this::newSeat);
    }

    void playTurn() {
        match.playTurn();
        for (int agent = 0; agent < seats.size() && !(game instanceof Stateful); agent++) {
            Object taken = match.action(agent);
            if (taken != null) {
                game.actionSpace().write(taken, action, 0);
                log.add(action, 0);
            }
        }
    }

    @Override
    public void sync(State state) {
        number = state.sync("number", number);
        rival = state.sync("rival", rival);
        learningTeam = state.sync("learning_team", learningTeam);
        int turns = state.sync("turns", match.turns());
        log.sync(state);
        if (state.restoring()) {
            match.start(matchSeed(), _ -> null);
        }
        if (game instanceof Stateful own) {
            state.sync("game", own);
        } else {
            boolean replayed = !state.restoring() || replay(turns);
            int hash = observationHash();
            lost = state.sync("observation_hash", hash) != hash || !replayed;
        }
        state.sync("match", match);
        if (state.restoring()) {
            match.seat(this::newSeat);
            lost |= match.hasEnded();
        }
        for (int agent = 0; agent < seats.size(); agent++) {
            Seat seat = seats.get(agent);
            if (seat != null) {
                state.sync("seat" + agent, seat);
            }
        }
    }

    private long matchSeed() {
        return Rng.derive(seed, number);
    }

    private @Nullable Opponent<Object> newSeat(int agent) {
        seats.set(
                agent,
                rival < 0 || game.team(agent) == learningTeam
                        ? null
                        : pool.member(rival).join(game));
        return seats.get(agent);
    }

    /** Returns false if the game no longer takes the actions that it took. */
    private boolean replay(int turns) {
        int read = 0;
        while (match.turns() < turns && !match.hasEnded()) {
            for (int agent = 0; agent < seats.size(); agent++) {
                if (match.isActing(agent)) {
                    if (!log.read(read++, action, 0)
                            || !match.allows(agent, game.actionSpace().read(action, 0))) {
                        return false;
                    }
                    match.choose(agent, game.actionSpace().read(action, 0));
                }
            }
            match.playTurn();
        }
        return match.turns() == turns;
    }

    private int observationHash() {
        return IntStream.range(0, seats.size())
                .map(agent ->
                        match.isActing(agent) ? AgentViews.numbers(game, agent).hashCode() : 0)
                .reduce(0, (hash, next) -> 31 * hash + next);
    }
}
