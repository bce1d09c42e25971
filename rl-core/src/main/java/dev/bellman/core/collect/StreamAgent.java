package dev.bellman.core.collect;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;

/** Connects an agent to a {@link Collector#ofStreams collector of streams}. It keeps the agent's notes with each decision until it is observed. */
public final class StreamAgent implements Stateful {
    private final Agent agent;
    private final Collector collector;
    private final boolean[] idle;
    private final Batch notes;

    /** The notes of each row's latest decision, and of its latest transition. */
    private final Batch decided;

    private final Batch observed;

    public StreamAgent(Agent agent, Collector collector) {
        this.agent = agent;
        this.collector = collector;
        idle = new boolean[collector.rows()];
        notes = agent.notes();
        decided = notes.resized(idle.length);
        observed = notes.resized(idle.length);
    }

    /** Writes an action for each row that is deciding, and returns their number. */
    public int act() {
        Transitions step = collector.transitions();
        Tensor states = agent.recurrentState();
        int count = 0;
        for (int row = 0; row < idle.length; row++) {
            idle[row] = !collector.isDeciding(row);
            count += idle[row] ? 0 : 1;
            if (states != null && !idle[row] && collector.showsOpening(row)) {
                Arrays.fill(states.floats(), row * states.rowSize(), (row + 1) * states.rowSize(), 0);
            }
        }
        if (count > 0) {
            agent.act(step.observations(), step.masks(), step.actions(), collector, idle);
            copy(notes, decided, idle);
        }
        return count;
    }

    /** Gives the agent the rows that have been recorded in this round. */
    public void observe() {
        observe(collector.transitions(), decided);
    }

    /** Likewise with transitions that were held back, and the notes of their decisions. */
    public void observe(Transitions step, Batch theirNotes) {
        copy(theirNotes, observed, Objects.requireNonNull(step.idle()));
        notes.setRows(0, observed, 0, idle.length);
        agent.observe(step);
    }

    /** The notes of each row's latest decision. */
    public Batch decided() {
        return decided;
    }

    @Override
    public void sync(State state) {
        decided.sync(state.child("decided"), idle.length);
        observed.sync(state.child("observed"), idle.length);
    }

    private static void copy(Batch source, Batch target, boolean[] skipped) {
        for (int first = 0, end = 0; first < skipped.length; first = ++end) {
            while (end < skipped.length && !skipped[end]) {
                end++;
            }
            if (end > first) {
                target.setRows(first, source, first, end - first);
            }
        }
    }
}
