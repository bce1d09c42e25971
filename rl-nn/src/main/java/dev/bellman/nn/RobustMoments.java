package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.RunningMoments;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.util.Arrays;

/**
 * The mean and deviation of each element of a stream of vectors, without its outliers, and without a past that no longer
 * resembles the present. On ordinary data they are the plain moments of a sample.
 *
 * <p>Rows are sampled into windows. Each window widens an element's <em>fence</em> to take in the bulk of its distinct
 * values, and only values inside the fence count. So a sentinel stays out however common it is, as do spikes and the far
 * end of a heavy tail. When a whole period's values span much less than the deviation, the moments and the fence shrink
 * towards those values.
 */
public final class RobustMoments implements Stateful {
    private static final int WINDOW_ROWS = 1024;
    private static final int MOST_WINDOW_FLOATS = 1 << 21;

    /** In widths of the shortest interval that holds half the values: about 6 deviations of a normal distribution. */
    private static final double FENCE = 4;

    /** One row in this many is sampled once the moments have settled, or one in each round if there are more streams. */
    private static final int STRIDE = 8;

    private static final int WINDOWS_IN_A_PERIOD = 3;

    /** The largest deviation that is kept, in ranges of a period's values. */
    private static final double MOST_DEVIATION = 2;

    private final Element[] elements;
    private final int capacity;
    private final float[] window;
    private final float[] sorted;
    private int rows;
    private int rowsEstimated;
    private long count;
    private long nextSample;
    private long counted;
    private int windowsInPeriod;

    /** For vectors of {@code size} elements. */
    public RobustMoments(int size) {
        elements = new Element[size];
        Arrays.setAll(elements, _ -> new Element());
        capacity = Math.clamp(MOST_WINDOW_FLOATS / Math.max(1, size), 64, WINDOW_ROWS);
        window = new float[capacity * size];
        sorted = new float[capacity];
    }

    /**
     * Adds the vector that starts at {@code offset}, and returns whether the moments may have changed.
     *
     * @param streams how many streams take turns, so that a window can span a long stretch of each
     */
    public boolean add(float[] values, int offset, int streams) {
        if (count++ < nextSample) {
            return false;
        }
        long longest = Math.max(STRIDE, streams) * (long) (WINDOW_ROWS / capacity);
        long stride = Math.clamp(counted / (4L * capacity), 1, longest);
        // An even stride could fall on one stream, or on one moment of every episode.
        nextSample = count + Math.floorMod(Rng.derive(0, count), 2 * stride - 1);
        System.arraycopy(values, offset, window, rows++ * elements.length, elements.length);
        if (rows == capacity) {
            closeWindow(stride == longest);
            return true;
        }
        if (counted > 0 || rows <= rowsEstimated + rowsEstimated / 8) {
            return false;
        }
        estimate();
        return true;
    }

    /** The number of vectors added. */
    public long count() {
        return count;
    }

    public double mean(int element) {
        return elements[element].mean;
    }

    /** The factor that gives the element unit variance, however small its scale; 1 while it has never varied. */
    public double inverseDeviation(int element) {
        double deviation = Math.sqrt(elements[element].variance);
        return deviation > Float.MIN_NORMAL ? 1 / deviation : 1;
    }

    @Override
    public void sync(State state) {
        if (state.format() == 1) {
            migrate(state);
            return;
        }
        count = state.sync("count", count);
        counted = state.sync("counted", counted);
        nextSample = state.sync("next_sample", nextSample);
        windowsInPeriod = state.sync("windows_in_period", windowsInPeriod);
        rowsEstimated = state.sync("rows_estimated", rowsEstimated);
        rows = state.sync("rows", rows);
        float[] used = Arrays.copyOf(window, rows * elements.length);
        state.sync("window", used);
        System.arraycopy(used, 0, window, 0, used.length);
        double[] fields = new double[Element.FIELDS * elements.length];
        for (int i = 0; i < elements.length; i++) {
            elements[i].write(fields, Element.FIELDS * i);
        }
        state.sync("elements", fields);
        for (int i = 0; i < elements.length; i++) {
            elements[i].read(fields, Element.FIELDS * i);
        }
    }

    /** Format 1 held the plain moments. */
    private void migrate(State state) {
        RunningMoments plain = new RunningMoments(elements.length);
        plain.sync(state);
        count = plain.count();
        counted = count;
        for (int i = 0; i < elements.length; i++) {
            elements[i].weight = (double) count;
            elements[i].mean = plain.mean(i);
            elements[i].variance = plain.deviation(i) * plain.deviation(i);
        }
    }

    private void closeWindow(boolean settled) {
        estimate();
        counted = count;
        rows = 0;
        windowsInPeriod = settled ? (windowsInPeriod + 1) % WINDOWS_IN_A_PERIOD : 0;
        for (int i = 0; windowsInPeriod == 0 && i < elements.length; i++) {
            elements[i].endPeriod(settled);
        }
    }

    /** Until the first window is full, each estimate starts afresh: the fence of a few rows is not worth keeping. */
    private void estimate() {
        rowsEstimated = rows;
        for (int i = 0; i < elements.length; i++) {
            for (int row = 0; row < rows; row++) {
                sorted[row] = window[row * elements.length + i];
            }
            if (counted == 0) {
                elements[i] = new Element();
            }
            Arrays.sort(sorted, 0, rows);
            elements[i].add(sorted, rows, (double) (count - counted) / rows);
        }
    }

    private static final class Element {
        static final int FIELDS = 7;

        double weight;
        double mean;
        double variance;
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
        double periodLow = Double.POSITIVE_INFINITY;
        double periodHigh = Double.NEGATIVE_INFINITY;

        /** Counts a window's values, each of which stands for {@code share} rows. */
        void add(float[] sorted, int count, double share) {
            widen(distinct(sorted, count));
            for (int i = 0; i < count; i++) {
                if (sorted[i] >= low && sorted[i] <= high) {
                    weight += share;
                    double difference = sorted[i] - mean;
                    double part = share / weight;
                    mean += part * difference;
                    variance = (1 - part) * (variance + part * difference * difference);
                }
            }
        }

        private void widen(float[] values) {
            int last = values.length - 1;
            int half = values.length / 2;
            int start = 0;
            for (int i = 1; i + half <= last; i++) {
                if ((double) values[i + half] - values[i] < (double) values[start + half] - values[start]) {
                    start = i;
                }
            }
            double reach = FENCE * ((double) values[start + half] - values[start]);
            double from = values[start] - reach;
            double to = values[start + half] + reach;
            low = Math.min(low, from);
            high = Math.max(high, to);
            for (int i = 0; i <= last; i++) {
                // Only the two extremes can be sentinels, and a few rare values must not make a period look narrow.
                boolean extreme = i == 0 || i == last;
                if (values[i] >= (extreme ? from : low) && values[i] <= (extreme ? to : high)) {
                    periodLow = Math.min(periodLow, values[i]);
                    periodHigh = Math.max(periodHigh, values[i]);
                }
            }
        }

        void endPeriod(boolean mayForget) {
            double range = periodHigh - periodLow;
            double factor = MOST_DEVIATION * range / Math.sqrt(variance);
            if (mayForget && range > 0 && factor < 1) {
                double centre = periodLow + range / 2;
                mean = centre + factor * (mean - centre);
                low = centre + factor * (low - centre);
                high = centre + factor * (high - centre);
                variance *= factor * factor;
                weight *= factor;
            }
            periodLow = Double.POSITIVE_INFINITY;
            periodHigh = Double.NEGATIVE_INFINITY;
        }

        void write(double[] fields, int at) {
            double[] own = {weight, mean, variance, low, high, periodLow, periodHigh};
            System.arraycopy(own, 0, fields, at, FIELDS);
        }

        void read(double[] fields, int at) {
            weight = fields[at];
            mean = fields[at + 1];
            variance = fields[at + 2];
            low = fields[at + 3];
            high = fields[at + 4];
            periodLow = fields[at + 5];
            periodHigh = fields[at + 6];
        }

        private static float[] distinct(float[] sorted, int count) {
            float[] values = new float[count];
            int found = 0;
            for (int i = 0; i < count; i++) {
                if (i == 0 || sorted[i] != sorted[i - 1]) {
                    values[found++] = sorted[i];
                }
            }
            return Arrays.copyOf(values, found);
        }
    }
}
