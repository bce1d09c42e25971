package dev.bellman.core.session;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.StreamAgent;
import dev.bellman.core.event.Episode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The transitions of a session that its agent has not yet seen, in order for each row. One is held until its late reward has come, and
 * until the same is true of its successor: should the stream be abandoned, it can then still be marked as truncated.
 */
final class HeldSteps implements Stateful {
    /** One decision, from its action until the agent sees it. */
    static final class Decision {
        private final long id;
        private final boolean opensEpisode;
        private boolean settled;
        private double reward;
        private double lateReward;
        private int slot;
        private long deadline;
        private boolean endsTrace;
        private @Nullable Episode episode;
        private @Nullable Decision next;

        private Decision(long id, boolean opensEpisode, boolean settled) {
            this.id = id;
            this.opensEpisode = opensEpisode;
            this.settled = settled;
        }
    }

    private final StreamAgent agent;
    private final Collector collector;
    private final Preprocessing preprocessing;
    private final @Nullable LateRewards late;
    private final Consumer<Episode> finished;
    private final RecentRewards recent;
    private final @Nullable Decision[] firsts;
    private final @Nullable Decision[] lasts;
    private final double[] lateScores;
    private final Map<Long, Decision> unsettled = new HashMap<>();
    private final Deque<Decision> byDeadline = new ArrayDeque<>();

    /** A decision's columns, as the collector and the agent hold them, and as the agent is given them. */
    private final Batch source;

    private final Transitions round;
    private final Batch roundNotes;
    private final Batch target;
    private final boolean[] idle;

    private Batch slots;
    private int[] freeSlots = {};
    private int free;
    private long closed;
    private long released;
    private long expired;

    HeldSteps(
            StreamAgent agent,
            Collector collector,
            Preprocessing preprocessing,
            @Nullable LateRewards late,
            Consumer<Episode> finished,
            RecentRewards recent) {
        this.recent = recent;
        this.agent = agent;
        this.collector = collector;
        this.preprocessing = preprocessing;
        this.late = late;
        this.finished = finished;
        int rows = collector.rows();
        firsts = new Decision[rows];
        lasts = new Decision[rows];
        lateScores = new double[rows];
        source = collector.transitions().columns().with(agent.decided());
        round = Transitions.of(collector.transitions().columns().resized(rows));
        roundNotes = agent.decided().resized(rows);
        target = round.columns().with(roundNotes);
        idle = Objects.requireNonNull(round.idle());

        slots = source.select(name -> !name.equals(Columns.IDLE)).resized(1);
    }

    /** The transitions that the agent has been given. */
    long released() {
        return released;
    }

    /** The decisions whose late reward did not come in time. */
    long expired() {
        return expired;
    }

    Decision open(long id, boolean opensEpisode) {
        Decision decision = new Decision(id, opensEpisode, late == null);
        if (late != null) {
            unsettled.put(id, decision);
        }
        return decision;
    }

    /** Adds to a decision's reward, and returns whether it was still waiting for one. */
    boolean reward(long id, double reward, boolean last) {
        Decision decision = last ? unsettled.remove(id) : unsettled.get(id);
        if (decision != null) {
            decision.lateReward += reward;
            decision.settled = last;
        }
        return decision != null;
    }

    /** Takes the transition that the collector has just recorded, and the episode that it ends if that is to be reported. */
    void close(Decision decision, int row, @Nullable Episode episode) {
        decision.slot = takeSlot();
        slots.setRows(decision.slot, source, row, 1);
        decision.reward = collector.steps().rewards()[row];
        decision.endsTrace = collector.transitions().ended(row);
        decision.episode = episode;
        append(row, decision);
        closed++;
        if (late != null) {
            decision.deadline = closed + late.deadlineSteps();
            byDeadline.add(decision);
            for (Decision oldest = byDeadline.peek();
                    oldest != null && (oldest.settled || oldest.deadline < closed);
                    oldest = byDeadline.peek()) {
                expired += reward(byDeadline.remove().id, late.ifMissing(), true) ? 1 : 0;
            }
        }
    }

    /** Ends a row's trace at its last transition, and forgets any decision that followed. */
    void abandon(int row, @Nullable Decision open) {
        if (open != null) {
            unsettled.remove(open.id);
        }
        truncate(lasts[row]);
    }

    /** Gives the agent every transition that is ready. */
    void release() {
        for (int count = gatherReady(); count > 0; count = gatherReady()) {
            released += count;
            agent.observe(round, roundNotes);
        }
    }

    /** Gives the agent every transition whose reward is known, and forgets the others. */
    void flush() {
        for (int row = 0; row < idle.length; row++) {
            Decision decision = firsts[row];
            firsts[row] = null;
            lasts[row] = null;
            boolean whole = true;
            while (decision != null) {
                Decision next = decision.next;
                decision.next = null;
                whole = decision.settled && (whole || decision.opensEpisode);
                decision.episode = whole ? decision.episode : null;
                if (decision.settled) {
                    append(row, decision);
                } else {
                    truncate(lasts[row]);
                }
                decision = next;
            }
            truncate(lasts[row]);
        }
        unsettled.clear();
        byDeadline.clear();
        release();
    }

    /** No stream outlives a restore, so only each row's first transition is kept, with which the agent's trace then ends. */
    @Override
    public void sync(State state) {
        released = state.sync("released", released);
        expired = state.sync("expired", expired);
        Batch kept = target.resized(idle.length);
        Transitions ends = Transitions.of(kept.select(round.columns().names()::contains));
        for (int row = 0; row < idle.length; row++) {
            Decision first = firsts[row];
            kept.flags(Columns.IDLE)[row] = first == null || !first.settled;
            if (first != null && first.settled) {
                show(first, kept, ends, row);
                ends.truncated()[row] = true;
            }
        }
        kept.sync(state.child("firsts"), idle.length);
        if (state.restoring() && ends.count() > 0) {
            released += ends.count();
            agent.observe(ends, kept);
        }
    }

    private int gatherReady() {
        int count = 0;
        for (int row = 0; row < idle.length; row++) {
            Decision first = firsts[row];
            idle[row] =
                    first == null || !first.settled || !(first.endsTrace || (first.next != null && first.next.settled));
            if (first != null && !idle[row]) {
                show(first, target, round, row);
                remove(first, row);
                count++;
            }
        }
        return count;
    }

    private void show(Decision decision, Batch columns, Transitions view, int row) {
        columns.setRows(row, slots, decision.slot, 1);
        if (late != null) {
            view.rewards()[row] = preprocessing.reward(decision.reward + decision.lateReward);
        }
    }

    private void remove(Decision first, int row) {
        firsts[row] = first.next;
        lasts[row] = first.next == null ? null : lasts[row];
        first.next = null;
        freeSlots[free++] = first.slot;
        recent.add(first.reward + first.lateReward);
        lateScores[row] = first.lateReward + (first.opensEpisode ? 0 : lateScores[row]);
        Episode episode = first.episode;
        if (episode != null) {
            finished.accept(new Episode(
                    episode.steps(),
                    row,
                    episode.score() + lateScores[row],
                    episode.length(),
                    episode.truncated(),
                    episode.metrics()));
        }
    }

    private void append(int row, Decision decision) {
        Decision last = lasts[row];
        if (last == null) {
            firsts[row] = decision;
        } else {
            last.next = decision;
        }
        lasts[row] = decision;
    }

    private void truncate(@Nullable Decision decision) {
        if (decision != null && !decision.endsTrace) {
            decision.endsTrace = true;
            slots.flags(Columns.TRUNCATED)[decision.slot] = true;
        }
    }

    private int takeSlot() {
        if (free == 0) {
            int before = freeSlots.length;
            int count = Math.max(2 * idle.length, before + before / 2);
            slots = slots.resized(count);
            freeSlots = new int[count];
            for (int slot = before; slot < count; slot++) {
                freeSlots[free++] = slot;
            }
        }
        return freeSlots[--free];
    }
}
