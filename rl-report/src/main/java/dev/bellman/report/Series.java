package dev.bellman.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.Arrays;

/**
 * A curve of any length in a fixed number of points. While the values fit, each is a point. After that, each point stands
 * for a power of two of them, by their mean and their range.
 */
final class Series {
    private final long[] steps;
    private final double[] sums;
    private final double[] lows;
    private final double[] highs;
    private int size;
    private long perPoint = 1;
    private long inLast = 1;

    Series(int mostPoints) {
        int even = Math.max(2, mostPoints & -2);
        steps = new long[even];
        sums = new double[even];
        lows = new double[even];
        highs = new double[even];
    }

    void add(long step, double value) {
        if (inLast == perPoint) {
            if (size == steps.length) {
                halve();
            }
            sums[size] = 0;
            lows[size] = value;
            highs[size++] = value;
            inLast = 0;
        }
        int last = size - 1;
        steps[last] = step;
        sums[last] += value;
        lows[last] = Math.min(lows[last], value);
        highs[last] = Math.max(highs[last], value);
        inLast++;
    }

    int size() {
        return size;
    }

    long perPoint() {
        return perPoint;
    }

    /** The step of a point's last value. */
    long step(int point) {
        return steps[point];
    }

    double mean(int point) {
        return sums[point] / (double) (point == size - 1 ? inLast : perPoint);
    }

    void writeSteps(ArrayNode out) {
        Arrays.stream(steps, 0, size).forEach(out::add);
    }

    void writeMeans(ArrayNode out) {
        for (int point = 0; point < size; point++) {
            Page.plot(out, mean(point));
        }
    }

    void writeRange(ArrayNode low, ArrayNode high) {
        for (int point = 0; point < size; point++) {
            Page.plot(low, lows[point]);
            Page.plot(high, highs[point]);
        }
    }

    private void halve() {
        size /= 2;
        perPoint *= 2;
        for (int point = 0; point < size; point++) {
            int first = 2 * point;
            steps[point] = steps[first + 1];
            sums[point] = sums[first] + sums[first + 1];
            lows[point] = Math.min(lows[first], lows[first + 1]);
            highs[point] = Math.max(highs[first], highs[first + 1]);
        }
    }
}
