package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The steps that an on-policy learner has collected since its last round of learning: a {@link Batch} that grows when it is full.
 * Beside the task's columns it has those named here.
 */
public final class RolloutBuffer implements Stateful {
    /** Floats: of each action, under the policy that took it. */
    public static final String LOG_PROBABILITIES = "log_probabilities";

    /** Floats: of each observation, when it was seen. */
    public static final String VALUES = "values";

    /** Flags, and floats, as {@link AdvantageEstimator#estimate} defines them. */
    public static final String ENDS = "ends";

    public static final String END_VALUES = "end_values";

    /** Floats that a round of learning fills, as it does {@link Columns#RETURNS}. Neither is saved. */
    public static final String ADVANTAGES = "advantages";

    /** Floats {@code [rows, width]}, only for a recurrent network: the state that each step started from. */
    public static final String STATES = "states";

    /** Floats of a minibatch, as {@link Recurrence#sequences} defines them. */
    private static final String CONTINUES = "continues";

    private static final Set<String> NOT_KEPT =
            Set.of(Columns.NEXT_OBSERVATIONS, Columns.NEXT_MASKS, Columns.TERMINATED, Columns.TRUNCATED);
    private static final Set<String> NOT_LEARNED_FROM = Set.of(Columns.REWARDS, VALUES, ENDS, END_VALUES);

    private final int sequenceSteps;
    private Batch columns;
    private int stride = 1;
    private int size;
    private int[] order = {};
    private int[] filled = {};

    /** For steps with the columns of {@code step}, which are a learner's {@link Transitions} and its {@link #estimates}. */
    public RolloutBuffer(Batch step, int capacity) {
        this(step, capacity, 1);
    }

    /** Likewise, with minibatches that consist of sequences: so many consecutive steps of one copy. */
    public RolloutBuffer(Batch step, int capacity, int sequenceSteps) {
        this.sequenceSteps = sequenceSteps;
        columns =
                step.select(name -> !NOT_KEPT.contains(name)).resized(capacity).withFloats(ADVANTAGES, Columns.RETURNS);
    }

    /** New columns for what a learner adds to each of so many transitions. */
    public static Batch estimates(int rows) {
        return Batch.of(rows).withFloats(LOG_PROBABILITIES, VALUES, END_VALUES).with(ENDS, new boolean[rows]);
    }

    public int size() {
        return size;
    }

    /** Its first {@link #size} rows are in use. Adding rows may replace it. */
    public Batch columns() {
        return columns;
    }

    public void clear() {
        size = 0;
    }

    /** Appends {@code count} rows from {@code row} on. The sources hold their columns between them. */
    public void add(int row, int count, Batch... sources) {
        reserve(size + count);
        for (Batch source : sources) {
            columns.setRows(size, source, row, count);
        }
        size += count;
    }

    /** Moves every row of {@code source} to the end of this buffer. */
    public void drain(RolloutBuffer source) {
        add(0, source.size, source.columns);
        source.clear();
    }

    /** Drops the last {@code stride} rows, whose values end the traces of the rows before them. */
    public void cutShort(int stride) {
        size = Math.max(0, size - stride);
        for (int row = Math.max(0, size - stride); row < size; row++) {
            if (!columns.flags(ENDS)[row]) {
                columns.floats(END_VALUES)[row] = columns.floats(VALUES)[row + stride];
                columns.flags(ENDS)[row] = true;
            }
        }
    }

    /** Fills and returns the advantages. Minibatches then follow the order in which the steps were added; sequences, copy by copy. */
    public float[] estimate(AdvantageEstimator estimator) {
        float[] advantages = columns.floats(ADVANTAGES);
        estimator.estimate(
                columns.floats(Columns.REWARDS),
                columns.floats(VALUES),
                columns.flags(ENDS),
                columns.floats(END_VALUES),
                size,
                advantages);
        stride = estimator.stride();
        int copies = sequenceSteps == 1 ? 1 : stride;
        order = IntStream.range(0, copies)
                .flatMap(copy -> IntStream.iterate(copy, row -> row < size, row -> row + copies))
                .toArray();
        return advantages;
    }

    /** Shuffles whole sequences. */
    public void shuffle(Rng random) {
        int[] sequences = IntStream.range(0, order.length / sequenceSteps).toArray();
        random.shuffle(sequences);
        int[] before = order.clone();
        for (int i = 0; i < sequences.length; i++) {
            System.arraycopy(before, sequences[i] * sequenceSteps, order, i * sequenceSteps, sequenceSteps);
        }
    }

    /** New buffers for an update to read: the columns that a loss needs, and {@link Columns#WEIGHTS}. The rows are rounded up to whole sequences. */
    public Batch newMinibatch(int rows) {
        Batch minibatch = columns.select(name -> !NOT_LEARNED_FROM.contains(name))
                .resized(Math.ceilDiv(rows, sequenceSteps) * sequenceSteps)
                .withFloats(Columns.WEIGHTS);
        return columns.find(STATES) == null ? minibatch : minibatch.withFloats(CONTINUES);
    }

    /** How an update carries the state through one of this buffer's minibatches. */
    public Recurrence recurrence(Batch minibatch, Inputs inputs) {
        Tensor states = minibatch.find(STATES);
        return states == null
                ? Recurrence.from(null)
                : Recurrence.sequences(
                        inputs.of(STATES, states), inputs.of(CONTINUES, minibatch.tensor(CONTINUES)), sequenceSteps);
    }

    /**
     * Copies the steps from position {@code from} on into {@code minibatch}, each weighted as one of {@code total}, and returns
     * their number. Rows left over repeat the last step with no weight: stale rows would make the result depend on where a run was resumed.
     */
    public int fill(Batch minibatch, int from, int total) {
        int count = Math.min(minibatch.rows(), size - from);
        int[] rows = Arrays.copyOfRange(order, from, from + minibatch.rows());
        Arrays.fill(rows, count, rows.length, rows[count - 1]);
        minibatch.gather(columns, rows);
        filled = rows;
        Tensor continues = minibatch.find(CONTINUES);
        for (int i = 1; continues != null && i < rows.length; i++) {
            continues.floats()[i] = rows[i] == rows[i - 1] + stride && !columns.flags(ENDS)[rows[i - 1]] ? 1 : 0;
        }
        float[] weights = minibatch.floats(Columns.WEIGHTS);
        Arrays.fill(weights, 0, count, 1f / total);
        Arrays.fill(weights, count, weights.length, 0);
        return count;
    }

    /** The rows that the latest minibatch was filled from, for a column that it leaves to {@link SizedGraphs}. */
    public int[] filledRows() {
        return filled;
    }

    @Override
    public void sync(State state) {
        int rows = state.sync("size", size);
        reserve(rows);
        size = rows;
        columns.select(name -> !name.equals(ADVANTAGES) && !name.equals(Columns.RETURNS))
                .sync(state, size);
    }

    private void reserve(int rows) {
        if (rows > columns.rows()) {
            columns = columns.resized(Math.max(rows, columns.rows() + columns.rows() / 2));
        }
    }
}
