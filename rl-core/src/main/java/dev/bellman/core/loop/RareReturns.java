package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;

/** Notices training episodes whose return lies so far from the rest that a few evaluation episodes would miss their like. */
final class RareReturns implements Stateful {
    /** Returns this many deviations out, which takes over a hundred episodes to tell. */
    private static final double DEVIATIONS = 12;

    private long count;
    private double mean;
    private double squares;
    private double lowest = Double.POSITIVE_INFINITY;
    private double highest = Double.NEGATIVE_INFINITY;

    void add(double score) {
        double difference = score - mean;
        mean += difference / ++count;
        squares += difference * (score - mean);
        lowest = Math.min(lowest, score);
        highest = Math.max(highest, score);
    }

    boolean occur() {
        return count > 0 && Math.max(highest - mean, mean - lowest) > DEVIATIONS * Math.sqrt(squares / count);
    }

    @Override
    public void sync(State state) {
        count = state.sync("count", count);
        mean = state.sync("mean", mean);
        squares = state.sync("squares", squares);
        lowest = state.sync("lowest", lowest);
        highest = state.sync("highest", highest);
    }
}
