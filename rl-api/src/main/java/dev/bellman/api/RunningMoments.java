package dev.bellman.api;

/** The mean and standard deviation of each element over all vectors seen, by Welford's method. */
public final class RunningMoments implements Stateful {
    private final double[] means;
    private final double[] squaredDeviations;
    private long count;

    public RunningMoments(int size) {
        means = new double[size];
        squaredDeviations = new double[size];
    }

    /** Adds the vector that starts at {@code offset}. */
    public void add(float[] values, int offset) {
        double share = 1.0 / ++count;
        for (int i = 0; i < means.length; i++) {
            double deviation = values[offset + i] - means[i];
            means[i] += deviation * share;
            squaredDeviations[i] += deviation * (values[offset + i] - means[i]);
        }
    }

    public long count() {
        return count;
    }

    public double mean(int element) {
        return means[element];
    }

    public double deviation(int element) {
        return count == 0 ? 0 : Math.sqrt(squaredDeviations[element] / count);
    }

    /** The factor that gives the element unit variance, however small its scale; 1 while it has never varied. */
    public double inverseDeviation(int element) {
        double deviation = deviation(element);
        return deviation > Float.MIN_NORMAL ? 1 / deviation : 1;
    }

    @Override
    public void sync(State state) {
        count = state.sync("count", count);
        state.sync("means", means);
        state.sync("squared_deviations", squaredDeviations);
    }
}
