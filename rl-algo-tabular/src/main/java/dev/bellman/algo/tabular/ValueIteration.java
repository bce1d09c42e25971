package dev.bellman.algo.tabular;

import dev.bellman.api.State;
import dev.bellman.api.agent.Planner;
import dev.bellman.api.env.DynamicProgramming;
import dev.bellman.api.env.TransitionModel;
import java.util.Map;

/** Value iteration (Bellman, 1957): sweeps until the values have settled. */
final class ValueIteration implements Planner {
    private static final double ILLEGAL = -1e30;

    private final TransitionModel model;
    private final DynamicProgramming plan;
    private final Table table;
    private final double tolerance;
    private double change = 1;
    private boolean finished;

    ValueIteration(ValueIterationSettings settings, TransitionModel model, Table table) {
        this.model = model;
        this.table = table;
        plan = new DynamicProgramming(model, settings.gamma());
        tolerance = settings.tolerance();
    }

    @Override
    public boolean sweep() {
        if (!finished) {
            change = plan.sweep();
            finished = change <= tolerance;
        }
        return finished;
    }

    @Override
    public void publish() {
        table.publish(entry -> actionValue(entry / model.actions(), entry % model.actions()), plan::bestAction);
    }

    /** A state without legal actions keeps its worth of 0, in the action that the plan names for it. */
    private double actionValue(int state, int action) {
        return model.isLegal(state, action) || action == plan.bestAction(state)
                ? plan.actionValue(state, action)
                : ILLEGAL;
    }

    @Override
    public long updates() {
        return plan.sweeps();
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of("train/largest_change", change, "train/start_value", plan.startValue());
    }

    @Override
    public Map<String, Double> summary() {
        return Map.of("start_value", plan.startValue());
    }

    @Override
    public void sync(State state) {
        state.sync("plan", plan);
        change = state.sync("change", change);
        finished = state.sync("finished", finished);
    }
}
