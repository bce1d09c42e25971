package dev.bellman.core.session;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.core.Session;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.run.SessionRun;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** Gives a session's decisions their ids, and accounts for what becomes of each. Its state includes the learner's held steps. */
final class DecisionLedger implements SessionRun.Streams {
    /** After a resume ids go on from the clock, shifted by so many bits, since a crashed process may have given out more than it saved. */
    private static final int ID_BITS_PER_MILLISECOND = 20;

    private final SessionRun run;
    private final Collector collector;
    private final SessionLearner learner;
    private final RecentRewards recent;
    private long nextId;
    private long decisions;
    private long dropped;
    private long missedRewards;

    DecisionLedger(SessionRun run, Collector collector, SessionLearner learner, RecentRewards recent) {
        this.run = run;
        this.collector = collector;
        this.learner = learner;
        this.recent = recent;
    }

    /** The id of a new decision, which counts only in {@code training}. */
    long decide(boolean training) {
        decisions += training ? 1 : 0;
        return nextId++;
    }

    void drop() {
        dropped++;
    }

    void missReward() {
        missedRewards++;
    }

    boolean hasMissedRewards() {
        return missedRewards > 0;
    }

    Session.Counts counts() {
        return new Session.Counts(
                run.episodes(),
                decisions,
                learner.learned(),
                dropped,
                learner instanceof SessionLearner.Held held ? held.steps().expired() : 0,
                missedRewards);
    }

    @Override
    public boolean isBetweenEpisodes() {
        return collector.rows() > 1 || !collector.isPlaying(0);
    }

    @Override
    public void flush() {
        learner.release(true);
        dropped = decisions - learner.learned();
    }

    @Override
    public Map<String, Long> figures() {
        Session.Counts counts = counts();
        return new TreeMap<>(Map.of(
                "decisions", counts.decisions(),
                "learned_decisions", counts.learned(),
                "dropped_decisions", counts.dropped(),
                "expired_decisions", counts.expired(),
                "missed_rewards", counts.missedRewards()));
    }

    @Override
    public OptionalDouble meanReward() {
        return recent.mean();
    }

    @Override
    public void sync(State state) {
        boolean held = learner instanceof SessionLearner.Held;
        if (state.sync("held", held) != held) {
            throw new InvalidInputException(
                    "A session is resumed with the copies that it had, and with late rewards only if it had them");
        }
        decisions = state.sync("decisions", decisions);
        missedRewards = state.sync("missed_rewards", missedRewards);
        nextId = state.sync("next_id", nextId);
        state.sync("steps", learner);
        if (state.restoring()) {
            dropped = decisions - learner.learned();
            nextId = Math.max(nextId, System.currentTimeMillis() << ID_BITS_PER_MILLISECOND);
        }
    }
}
