package dev.bellman.nn;

import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.Task;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The level and the unit in which a log's values are learned, so that they lie near 0 whatever the rewards' size and offset. A network's
 * output v stands for the value {@code level + unit * v}, which changes no policy.
 */
public record LogScale(double level, double unit) {
    private static final int ROWS = 1 << 15;
    private static final double LONGEST_HORIZON = 1000;

    /** Measures a sample of the log. */
    public static LogScale of(Dataset log, double discount, RandomGenerator random) {
        Batch batch = Batch.of(ROWS).withFloats(Columns.REWARDS, Columns.DISCOUNTS);
        log.sample(random, discount, batch);
        float[] rewards = batch.floats(Columns.REWARDS);
        double horizon =
                1 / Math.max(1 / LONGEST_HORIZON, 1 - PolicyLearning.mean(batch.floats(Columns.DISCOUNTS), ROWS));
        double level = PolicyLearning.mean(rewards, ROWS) * horizon;
        new LogScale(level, 1).adjust(batch);
        double meanSquare = IntStream.range(0, ROWS)
                        .mapToDouble(i -> (double) rewards[i] * rewards[i])
                        .sum()
                / ROWS;
        return new LogScale(
                level, Math.max(Math.sqrt(meanSquare * horizon), Math.max(1e-4 * Math.abs(level), Float.MIN_NORMAL)));
    }

    /** Lets {@code statistics} measure a sample of the log's observations. */
    public static void measure(Dataset log, Task task, RandomGenerator random, ObservationStatistics statistics) {
        int rows = Math.clamp(ROWS / task.observations().shape().size(), 1, 256);
        Batch batch =
                Batch.of(rows).with(Columns.OBSERVATIONS, task.observations().batch(rows));
        for (int seen = 0; seen < ROWS / 4; seen += rows) {
            log.sample(random, 1, batch);
            statistics.add(batch.tensor(Columns.OBSERVATIONS));
        }
        statistics.refresh();
    }

    /** Turns a batch's rewards into those whose discounted sums are the network's outputs. */
    public void adjust(Batch batch) {
        float[] rewards = batch.floats(Columns.REWARDS);
        float[] discounts = batch.floats(Columns.DISCOUNTS);
        for (int i = 0; i < rewards.length; i++) {
            rewards[i] = (float) ((rewards[i] - level * (1 - discounts[i])) / unit);
        }
    }
}
