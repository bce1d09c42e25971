package dev.bellman.api.env;

import dev.bellman.api.BellmanException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.util.function.IntToDoubleFunction;

/**
 * Bellman sweeps over a {@link TransitionModel} (Sutton and Barto, chapter 4), from values of 0. An instance is value
 * iteration under way; the static methods sweep until the values have settled.
 *
 * <p>Sweeps work in place and alternate their direction, so that a reward crosses a large grid in few of them. A change
 * counts relative to the value that changed: far from a goal values are tiny, and still decide the policy.
 */
public final class DynamicProgramming implements Stateful {
    private static final double EXACT = 1e-11;
    private static final double ROUNDING = 1e-14;
    private static final int MAX_SWEEPS = 1_000_000;

    private final TransitionModel model;
    private final double discount;
    private final double[] values;
    private final int[] actions;
    private long sweeps;

    public DynamicProgramming(TransitionModel model, double discount) {
        this.model = model;
        this.discount = discount;
        values = new double[model.states()];
        actions = new int[model.states()];
    }

    /** The most that any policy can expect from each state. Throws as {@link #sweep} does. */
    public static double[] optimalValues(TransitionModel model, double discount) {
        DynamicProgramming plan = new DynamicProgramming(model, discount);
        return plan.settle(plan::improve);
    }

    /**
     * What one policy can expect from each state. Throws as {@link #sweep} does.
     *
     * @param probabilities of each action in each state, {@code [states, actions]}
     */
    public static double[] policyValues(TransitionModel model, double discount, double[] probabilities) {
        DynamicProgramming plan = new DynamicProgramming(model, discount);
        return plan.settle(state -> plan.follow(state, probabilities));
    }

    /**
     * Gives every state the value of its best action, and returns the largest relative change. Throws
     * {@link BellmanException} after a million sweeps, as values without a limit would never settle.
     */
    public double sweep() {
        return sweep(this::improve);
    }

    public long sweeps() {
        return sweeps;
    }

    public double startValue() {
        return model.startValue(values);
    }

    public double actionValue(int state, int action) {
        return model.actionValue(state, action, values, discount);
    }

    /**
     * A best action. Among equals it is the one that was best first, which leads towards the reward: at discount 1,
     * walking into a wall for ever looks as good as walking to the goal.
     */
    public int bestAction(int state) {
        return actions[state];
    }

    @Override
    public void sync(State state) {
        sweeps = state.sync("sweeps", sweeps);
        state.sync("values", values);
        state.sync("actions", actions);
    }

    private double[] settle(IntToDoubleFunction backup) {
        double change;
        do {
            change = sweep(backup);
        } while (change > EXACT);
        return values;
    }

    private double sweep(IntToDoubleFunction backup) {
        if (sweeps >= MAX_SWEEPS) {
            throw new BellmanException("The values did not settle in " + MAX_SWEEPS + " sweeps: at discount " + discount
                    + ", endless episodes may have no finite value. Lower algorithm.gamma");
        }
        boolean backwards = sweeps++ % 2 == 0;
        double largest = 0;
        for (int i = 0; i < values.length; i++) {
            int state = backwards ? values.length - 1 - i : i;
            double value = backup.applyAsDouble(state);
            double change = Math.abs(value - values[state]);
            double size = Math.max(Math.abs(value), Math.abs(values[state])) + Double.MIN_NORMAL;
            if (change > largest * size) {
                largest = change / size;
            }
            values[state] = value;
        }
        return largest;
    }

    private double improve(int state) {
        int best = -1;
        double highest = Double.NEGATIVE_INFINITY;
        double held = Double.NEGATIVE_INFINITY;
        for (int action = 0; action < model.actions(); action++) {
            if (model.isLegal(state, action)) {
                double value = actionValue(state, action);
                if (action == actions[state]) {
                    held = value;
                }
                if (value > highest) {
                    highest = value;
                    best = action;
                }
            }
        }
        if (best < 0) {
            return 0;
        }
        if (highest - held > ROUNDING * Math.abs(highest)) {
            actions[state] = best;
        }
        return highest;
    }

    private double follow(int state, double[] probabilities) {
        double value = 0;
        for (int action = 0; action < model.actions(); action++) {
            double probability = probabilities[state * model.actions() + action];
            if (probability > 0) {
                value += probability * actionValue(state, action);
            }
        }
        return value;
    }
}
