package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.util.Arrays;

/**
 * The mean, variance and extremes of the numbers of the latest steps, about 32,000 unless told otherwise. They are kept in blocks that
 * are dropped whole, since under a decaying average a large enough number would never fade.
 */
final class RecentMoments implements Stateful {
    private static final int BLOCKS = 16;
    private static final int LEAST_BLOCK = 2048;

    /** Where most steps bring no number, a block lasts until it has so many. */
    private static final int LEAST_NUMBERS = 8;

    /** The block that is filling, then the full ones, the newest first. */
    private final Block[] blocks = new Block[BLOCKS + 1];

    private Block all = new Block();
    private long least;

    RecentMoments() {
        clear();
    }

    /** Makes the window hold at least so many steps from now on. */
    void widen(long count) {
        least = count;
    }

    void add(double value) {
        add(1, value, 0, value, value);
    }

    /** Counts a step that brought no number. */
    void skip() {
        blocks[0].steps++;
    }

    /** Adds {@code count} numbers of this mean, whose squared distances from it sum to {@code squares}. */
    void add(long count, double mean, double squares, double min, double max) {
        all.add((double) count, mean, squares, min, max);
        blocks[0].add((double) count, mean, squares, min, max);
        blocks[0].steps += count;
        if (blocks[0].steps < Math.max(LEAST_BLOCK, least / BLOCKS) || blocks[0].count < LEAST_NUMBERS) {
            return;
        }
        int freed = all.steps + blocks[0].steps - blocks[BLOCKS].steps < least ? mergeShortest() : BLOCKS;
        System.arraycopy(blocks, 0, blocks, 1, freed);
        blocks[0] = new Block();
        all = new Block();
        Arrays.stream(blocks).forEach(all::add);
    }

    /** Frees a place without forgetting, and returns it. One long block at the end would keep its numbers long past their time. */
    private int mergeShortest() {
        int older = BLOCKS;
        for (int i = BLOCKS - 1; i > 0; i--) {
            older = blocks[i].steps + blocks[i - 1].steps < blocks[older].steps + blocks[older - 1].steps ? i : older;
        }
        blocks[older - 1].add(blocks[older]);
        return older;
    }

    void clear() {
        Arrays.setAll(blocks, _ -> new Block());
        all = new Block();
    }

    boolean isEmpty() {
        return all.count == 0;
    }

    double mean() {
        return all.mean;
    }

    double variance() {
        return isEmpty() ? 0 : all.squares / all.count;
    }

    double rootMeanSquare() {
        return Math.sqrt(variance() + mean() * mean());
    }

    double min() {
        return all.min;
    }

    double max() {
        return all.max;
    }

    @Override
    public void sync(State state) {
        least = state.sync("least", least);
        state.sync("all", all);
        for (int i = 0; i < blocks.length; i++) {
            state.sync(Integer.toString(i), blocks[i]);
        }
    }

    private static final class Block implements Stateful {
        long steps;
        double count;
        double mean;
        double squares;
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;

        void add(Block other) {
            steps += other.steps;
            add(other.count, other.mean, other.squares, other.min, other.max);
        }

        /** Chan, Golub and LeVeque's rule for two sets of numbers. */
        void add(double otherCount, double otherMean, double otherSquares, double otherMin, double otherMax) {
            if (otherCount > 0) {
                double share = otherCount / (count + otherCount);
                double gap = otherMean - mean;
                squares += otherSquares + gap * gap * count * share;
                mean += gap * share;
                count += otherCount;
                min = Math.min(min, otherMin);
                max = Math.max(max, otherMax);
            }
        }

        @Override
        public void sync(State state) {
            steps = state.sync("steps", steps);
            count = state.sync("count", count);
            mean = state.sync("mean", mean);
            squares = state.sync("squares", squares);
            min = state.sync("min", min);
            max = state.sync("max", max);
        }
    }
}
