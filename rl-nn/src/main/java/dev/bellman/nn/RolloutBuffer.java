package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleBiFunction;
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

    /** Ints, only once a round has had idle rows: the row that each step came from. */
    private static final String STREAMS = "streams";

    private static final Set<String> NOT_KEPT = Set.of(
            Columns.NEXT_OBSERVATIONS,
            Columns.NEXT_MASKS,
            Columns.NEXT_CRITIC_STATES,
            Columns.TERMINATED,
            Columns.TRUNCATED,
            Columns.IDLE);
    private static final Set<String> NOT_LEARNED_FROM =
            Set.of(Columns.REWARDS, Columns.ELAPSED, VALUES, ENDS, END_VALUES, STREAMS);

    /** Runs a network on a round's next observations, and gives each row's value. */
    @FunctionalInterface
    public interface NextValues {
        IntToDoubleFunction of(Transitions step);
    }

    private final int sequenceSteps;
    private Batch columns;
    private int[] successors = {};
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
        columns = step.select(name -> !NOT_KEPT.contains(name))
                .resized(capacity)
                .withFloats(ADVANTAGES, Columns.RETURNS, Columns.ELAPSED);
    }

    /** New columns for what a learner adds to each of so many transitions. */
    public static Batch estimates(int rows) {
        return Batch.of(rows).withFloats(LOG_PROBABILITIES, VALUES, END_VALUES).with(ENDS, new boolean[rows]);
    }

    /** Fills the {@link #ENDS} and {@link #END_VALUES} of a round's estimates. A trace stops with its episode, and where {@code cuts} says. */
    public static void markEnds(Transitions step, Batch estimates, IntPredicate cuts, NextValues nextValues) {
        boolean[] ends = estimates.flags(ENDS);
        float[] endValues = estimates.floats(END_VALUES);
        IntToDoubleFunction next = null;
        for (int row = 0; row < step.size(); row++) {
            ends[row] = !step.isIdle(row) && (step.ended(row) || cuts.test(row));
            endValues[row] = 0;
            if (ends[row] && !step.terminated()[row]) {
                next = next == null ? nextValues.of(step) : next;
                endValues[row] = (float) next.applyAsDouble(row);
            }
        }
    }

    /**
     * Appends the rows of a round that are not idle. At {@code length} steps it stops every trace, runs {@code learn} and starts
     * anew, with any rows of the round that are left over.
     */
    public void collect(Transitions step, Batch estimates, int length, NextValues nextValues, Runnable learn) {
        if (step.idle() != null && columns.find(STREAMS) == null) {
            int[] streams =
                    IntStream.range(0, columns.rows()).map(i -> i % step.size()).toArray();
            columns = columns.with(STREAMS, Tensor.ofInts(Shape.of(streams.length), streams));
        }
        int room = length - size;
        int fitting = 0;
        for (; fitting < step.size() && room > 0; fitting++) {
            room -= step.isIdle(fitting) ? 0 : 1;
        }
        boolean full = room == 0;
        int split = fitting;
        markEnds(step, estimates, row -> full && row < split, nextValues);
        append(step, estimates, 0, split);
        if (full) {
            if (columns.find(STREAMS) != null) {
                IntToDoubleFunction next = nextValues.of(step);
                float[] values = estimates.floats(VALUES);
                stopOpenTraces((_, row) -> step.isIdle(row) ? next.applyAsDouble(row) : values[row]);
            }
            learn.run();
            clear();
            append(step, estimates, split, step.size());
        }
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
        Arrays.fill(columns.floats(Columns.ELAPSED), size, size + count, 1);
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

    /**
     * Drops the last {@code stride} rows, whose values end the traces of the rows before them. If rows have been idle, it drops none, and
     * each trace ends with its own last value.
     */
    public void cutShort(int stride) {
        if (columns.find(STREAMS) != null) {
            stopOpenTraces((position, _) -> columns.floats(VALUES)[position]);
            return;
        }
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
        Tensor streams = columns.find(STREAMS);
        IntUnaryOperator streamOf = streams == null ? i -> i % estimator.stride() : i -> streams.ints()[i];
        successors = successors(streamOf);
        estimator.estimate(
                columns.floats(Columns.REWARDS),
                columns.floats(Columns.ELAPSED),
                columns.floats(VALUES),
                columns.flags(ENDS),
                columns.floats(END_VALUES),
                successors,
                advantages);
        order = sequenceSteps == 1
                ? IntStream.range(0, size).toArray()
                : IntStream.range(0, size)
                        .boxed()
                        .sorted(Comparator.comparingInt(streamOf::applyAsInt))
                        .mapToInt(Integer::intValue)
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
            continues.floats()[i] = rows[i] == successors[rows[i - 1]] && !columns.flags(ENDS)[rows[i - 1]] ? 1 : 0;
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
        if (state.restoring() && state.has(STREAMS)) {
            columns = columns.with(STREAMS, Tensor.zeros(DataType.INT, Shape.of(columns.rows())));
        }
        float[] elapsed = columns.floats(Columns.ELAPSED);
        boolean timed = state.restoring()
                ? state.has(Columns.ELAPSED)
                : IntStream.range(0, size).anyMatch(i -> elapsed[i] != 1);
        if (!timed) {
            Arrays.fill(elapsed, 1);
        }
        columns.select(name -> !name.equals(ADVANTAGES)
                        && !name.equals(Columns.RETURNS)
                        && (timed || !name.equals(Columns.ELAPSED)))
                .sync(state, size);
    }

    private void append(Transitions step, Batch estimates, int from, int to) {
        for (int first = from, end = from; first < to; first = ++end) {
            while (end < to && !step.isIdle(end)) {
                end++;
            }
            if (end > first) {
                add(first, end - first, step.columns(), estimates);
                Tensor streams = columns.find(STREAMS);
                for (int row = first; streams != null && row < end; row++) {
                    streams.ints()[size - end + row] = row;
                }
            }
        }
    }

    /** For each step, the position of the next from the same stream, or -1. */
    private int[] successors(IntUnaryOperator streamOf) {
        int[] next = new int[IntStream.range(0, size).map(streamOf).max().orElse(0) + 1];
        Arrays.fill(next, -1);
        int[] found = new int[size];
        for (int i = size - 1; i >= 0; i--) {
            found[i] = next[streamOf.applyAsInt(i)];
            next[streamOf.applyAsInt(i)] = i;
        }
        return found;
    }

    /** Ends each stream's last trace, with a value for its position and its stream. */
    private void stopOpenTraces(ToDoubleBiFunction<Integer, Integer> value) {
        int[] streams = columns.tensor(STREAMS).ints();
        int[] next = successors(i -> streams[i]);
        boolean[] ends = columns.flags(ENDS);
        for (int i = 0; i < size; i++) {
            if (next[i] < 0 && !ends[i]) {
                ends[i] = true;
                columns.floats(END_VALUES)[i] = (float) value.applyAsDouble(i, streams[i]);
            }
        }
    }

    private void reserve(int rows) {
        if (rows > columns.rows()) {
            columns = columns.resized(Math.max(rows, columns.rows() + columns.rows() / 2));
        }
    }
}
