package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;

/**
 * Tells a glitch from a rare event: a number far from all others counts only as a large one until its like comes again,
 * and from then on in full.
 */
final class RecurringRange implements Stateful {
    /** How far a number may lie outside those that have recurred, in widths of their range. */
    private static final double REACH = 20;

    /** The lowest number and the next, then the highest and the next. */
    private final double[] extremes = {
        Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY
    };

    void add(double value) {
        if (value < extremes[1]) {
            extremes[1] = Math.max(value, extremes[0]);
            extremes[0] = Math.min(value, extremes[0]);
        }
        if (value > extremes[3]) {
            extremes[3] = Math.min(value, extremes[2]);
            extremes[2] = Math.max(value, extremes[2]);
        }
    }

    double low() {
        return isKnown() ? extremes[1] - reach() : Double.NEGATIVE_INFINITY;
    }

    double high() {
        return isKnown() ? extremes[3] + reach() : Double.POSITIVE_INFINITY;
    }

    @Override
    public void sync(State state) {
        state.sync("extremes", extremes);
    }

    /** Among zeros alone, a first reward has nothing to be compared with. */
    private boolean isKnown() {
        return extremes[1] <= extremes[3] && reach() > 0;
    }

    private double reach() {
        double width = extremes[3] - extremes[1];
        return REACH * (width > 0 ? width : Math.abs(extremes[1]));
    }
}
