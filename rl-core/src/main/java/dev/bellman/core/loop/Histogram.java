package dev.bellman.core.loop;

import java.util.Arrays;
import java.util.List;

/** Counts values in bins whose width, a power of two, grows to fit them. The bins do not depend on the values' order. */
public final class Histogram {
    private static final double NARROWEST = 0x1p-20;

    private long[] counts;
    private double width;
    private double low = Double.POSITIVE_INFINITY;
    private double high = Double.NEGATIVE_INFINITY;
    private double firstBin;

    Histogram(boolean whole) {
        counts = new long[whole ? 64 : 33];
        width = whole ? 1 : NARROWEST;
    }

    /** The lower edge of the first bin. */
    public double from() {
        return firstBin * width;
    }

    public double width() {
        return width;
    }

    public List<Long> counts() {
        return Arrays.stream(counts, 0, (int) (Math.floor(high / width) - firstBin) + 1)
                .boxed()
                .toList();
    }

    void add(double value) {
        cover(value);
        counts[(int) (Math.floor(value / width) - firstBin)]++;
    }

    /** Makes the bins reach a value, unless it is infinite. */
    void cover(double value) {
        if ((value >= low && value <= high) || !Double.isFinite(value)) {
            return;
        }
        low = Math.min(low, value);
        high = Math.max(high, value);
        double wider = width;
        while (Math.floor(high / wider) - Math.floor(low / wider) >= counts.length) {
            wider *= 2;
        }
        double first = Math.floor(low / wider);
        long[] moved = new long[counts.length];
        for (int bin = 0; bin < counts.length; bin++) {
            if (counts[bin] > 0) {
                moved[(int) (Math.floor((firstBin + bin) * width / wider) - first)] += counts[bin];
            }
        }
        counts = moved;
        width = wider;
        firstBin = first;
    }
}
