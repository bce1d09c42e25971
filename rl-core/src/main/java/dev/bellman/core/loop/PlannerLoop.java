package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.agent.Planner;

/** Runs a planner until its plan is finished. */
final class PlannerLoop implements LearningLoop {
    private final Planner planner;
    private boolean done;

    PlannerLoop(Planner planner) {
        this.planner = planner;
    }

    @Override
    public void advance() {
        done = planner.sweep();
    }

    @Override
    public long steps() {
        return 0;
    }

    @Override
    public long lastStep() {
        return 0;
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public void sync(State state) {
        done = state.sync("done", done);
    }
}
