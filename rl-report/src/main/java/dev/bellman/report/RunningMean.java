package dev.bellman.report;

/** The mean of the latest values, or of all while there are fewer. */
final class RunningMean {
    private final double[] window;
    private int next;
    private int count;
    private double sum;

    RunningMean(int length) {
        window = new double[length];
    }

    /** Adds a value, and returns the new mean. */
    double add(double value) {
        sum += value - window[next];
        window[next++] = value;
        count = Math.max(count, next);
        if (next == window.length) {
            // Summing afresh stops rounding errors from outliving the values that caused them.
            next = 0;
            sum = 0;
            for (double held : window) {
                sum += held;
            }
        }
        return sum / count;
    }
}
