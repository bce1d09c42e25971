package dev.bellman.api;

/**
 * A value that moves in a straight line from {@code start} to {@code end} over the first {@code steps} agent steps, then
 * stays. Settings write it as {@code 1 to 0.05 over 10000 steps}, or as one number.
 *
 * <p>It counts steps, not a share of the run, so that a longer run begins exactly as a shorter one does.
 */
public record Schedule(double start, double end, long steps) {
    public Schedule {
        if (steps < 0) {
            throw new IllegalArgumentException("A schedule cannot last " + steps + " steps");
        }
    }

    public static Schedule constant(double value) {
        return new Schedule(value, value, 0);
    }

    /** The value after {@code step} agent steps. */
    public double at(long step) {
        return step >= steps ? end : start + (end - start) * step / steps;
    }

    @Override
    public String toString() {
        return start == end ? Double.toString(end) : start + " to " + end + " over " + steps + " steps";
    }
}
