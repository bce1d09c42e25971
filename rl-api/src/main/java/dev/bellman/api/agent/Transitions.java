package dev.bellman.api.agent;

import dev.bellman.api.memory.Horizon;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One step of every environment copy, a row for each: a {@link Batch}, with its usual columns looked up. The buffers are reused,
 * so a reader copies what it keeps.
 *
 * @param masks bytes {@code [copies, actions]}, 1 where an action was legal; null if the task has no masks
 * @param actions as the agent chose them; the environment got continuous ones clipped to their box
 * @param rewards after preprocessing
 * @param terminated no value follows this step, whether or not it is also truncated
 * @param truncated the episode was cut here, and the next observation keeps its value
 * @param nextObservations the true next observations: never the first of the following episode
 * @param nextMasks the masks there; every row has a legal action, also after termination
 * @param elapsed the simulated time that each step took, usually 1: see {@link #discount}
 * @param idle null if every row steps in every round. Otherwise the rows that have no transition in this one, which still hold the
 *     next observation and next mask of their latest
 * @param columns all of the above by their {@link Columns names}, and any others that the task has
 */
@SuppressWarnings("ArrayRecordComponent") // The components are buffers, compared by identity.
public record Transitions(
        Tensor observations,
        @Nullable Tensor masks,
        Tensor actions,
        float[] rewards,
        boolean[] terminated,
        boolean[] truncated,
        Tensor nextObservations,
        @Nullable Tensor nextMasks,
        float[] elapsed,
        boolean @Nullable [] idle,
        Batch columns) {
    /** The view of a batch that has the usual columns. */
    public static Transitions of(Batch columns) {
        return new Transitions(columns);
    }

    private Transitions(Batch columns) {
        this(
                columns.tensor(Columns.OBSERVATIONS),
                columns.find(Columns.MASKS),
                columns.tensor(Columns.ACTIONS),
                columns.floats(Columns.REWARDS),
                columns.flags(Columns.TERMINATED),
                columns.flags(Columns.TRUNCATED),
                columns.tensor(Columns.NEXT_OBSERVATIONS),
                columns.find(Columns.NEXT_MASKS),
                (columns.find(Columns.ELAPSED) == null ? ones(columns.rows()) : columns.tensor(Columns.ELAPSED))
                        .floats(),
                columns.names().contains(Columns.IDLE) ? columns.flags(Columns.IDLE) : null,
                columns);
    }

    /** Over the caller's own buffers. */
    public Transitions(
            Tensor observations,
            @Nullable Tensor masks,
            Tensor actions,
            float[] rewards,
            boolean[] terminated,
            boolean[] truncated,
            Tensor nextObservations,
            @Nullable Tensor nextMasks) {
        this(Batch.of(rewards.length)
                .with(Columns.OBSERVATIONS, observations)
                .with(Columns.MASKS, masks)
                .with(Columns.ACTIONS, actions)
                .with(Columns.REWARDS, Tensor.ofFloats(Shape.of(rewards.length), rewards))
                .with(Columns.TERMINATED, terminated)
                .with(Columns.TRUNCATED, truncated)
                .with(Columns.NEXT_OBSERVATIONS, nextObservations)
                .with(Columns.NEXT_MASKS, nextMasks)
                .with(Columns.ELAPSED, ones(rewards.length)));
    }

    public static Transitions allocate(Task task) {
        int rows = task.copies();
        Transitions usual = new Transitions(
                task.observations().batch(rows),
                task.masks(rows),
                task.actions().batch(rows),
                new float[rows],
                new boolean[rows],
                new boolean[rows],
                task.observations().batch(rows),
                task.masks(rows));
        return task.criticState()
                .map(state -> of(usual.columns
                        .with(Columns.CRITIC_STATES, state.batch(rows))
                        .with(Columns.NEXT_CRITIC_STATES, state.batch(rows))))
                .orElse(usual);
    }

    public int size() {
        return rewards.length;
    }

    /** Whether this copy's next row belongs to a new episode. */
    public boolean ended(int copy) {
        return terminated[copy] || truncated[copy];
    }

    /** Whether the row has no transition in this round. */
    public boolean isIdle(int row) {
        return idle != null && idle[row];
    }

    /** The number of rows that are not idle. */
    public int count() {
        int count = size();
        for (int row = 0; idle != null && row < idle.length; row++) {
            count -= idle[row] ? 1 : 0;
        }
        return count;
    }

    /** The factor on the value of the row's next observation, where {@code gamma} is that of one unit of time. */
    public double discount(int row, double gamma) {
        return Horizon.discount(gamma, elapsed[row]);
    }

    private static Tensor ones(int rows) {
        Tensor ones = Tensor.zeros(DataType.FLOAT, Shape.of(rows));
        Arrays.fill(ones.floats(), 1);
        return ones;
    }
}
