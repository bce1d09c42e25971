package dev.bellman.api.env;

import dev.bellman.api.BellmanException;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What passes between Bellman and a {@link VectorEnvironment}, a row for each stream of episodes. Bellman writes {@link #active}
 * and {@link #actions}. The environment writes the rest, either straight into the columns or through {@link #set}, and always in
 * the same of the two ways.
 */
public final class StepBatch {
    private final Space<?> observationSpace;
    private final ActionSpace<?> actionSpace;
    private final Batch columns;
    private final boolean[] active;
    private final Tensor actions;
    private final Tensor observations;
    private final @Nullable Tensor masks;
    private final double[] rewards;
    private final boolean[] terminated;
    private final boolean[] truncated;
    private final boolean[] livesLost;
    private final double[] elapsed;

    private final @Nullable Tensor criticStates;

    /** Observations as the environment gave them, so that a large one is not copied before it is preprocessed. */
    private final @Nullable Object[] values;

    private final float[][] actionArrays;
    private final @Nullable Constrained<?>[] constraints;

    public StepBatch(Space<?> observationSpace, ActionSpace<?> actionSpace, boolean masked, int rows) {
        this(observationSpace, actionSpace, masked, rows, Optional.empty());
    }

    /** With a column for the whole state, if a game gives that to a critic. */
    public StepBatch(
            Space<?> observationSpace,
            ActionSpace<?> actionSpace,
            boolean masked,
            int rows,
            Optional<Box> criticState) {

        criticStates = criticState.map(space -> space.batch(rows)).orElse(null);
        this.observationSpace = observationSpace;
        this.actionSpace = actionSpace;
        active = new boolean[rows];
        actions = actionSpace.batch(rows);
        observations = observationSpace.batch(rows);
        constraints = new Constrained<?>[rows];
        masks = masked && actionSpace instanceof Discrete
                ? Task.of(observationSpace, actionSpace).withMasks().masks(rows)
                : null;
        rewards = new double[rows];
        terminated = new boolean[rows];
        truncated = new boolean[rows];
        livesLost = new boolean[rows];
        elapsed = new double[rows];
        Arrays.fill(elapsed, 1);
        values = new Object[rows];
        actionArrays = new float[rows][actions.rowSize()];
        columns = Batch.of(rows)
                .with(Columns.OBSERVATIONS, observations)
                .with(Columns.MASKS, masks)
                .with(Columns.CRITIC_STATES, criticStates)
                .with(Columns.ACTIONS, actions)
                .with(Columns.REWARDS, rewards)
                .with(Columns.TERMINATED, terminated)
                .with(Columns.TRUNCATED, truncated)
                .with(Columns.LIVES_LOST, livesLost)
                .with(Columns.ELAPSED, elapsed);
    }

    /** The rows that take a step. The others stay as they are. */
    public boolean[] active() {
        return active;
    }

    /** Legal, and inside their space. */
    public Tensor actions() {
        return actions;
    }

    public Tensor observations() {
        return observations;
    }

    /** Bytes {@code [rows, actions]}, 1 where an action is legal at the observation; null without masks. */
    public @Nullable Tensor masks() {
        return masks;
    }

    public double[] rewards() {
        return rewards;
    }

    public boolean[] terminated() {
        return terminated;
    }

    public boolean[] truncated() {
        return truncated;
    }

    /** As {@link Step#lifeLost}. */
    public boolean[] livesLost() {
        return livesLost;
    }

    /** As {@link Step#elapsed}. Each is 1 until it is written. */
    public double[] elapsed() {
        return elapsed;
    }

    /** Floats {@code [rows, size]}, the whole state at each observation; null unless a game gives that to a critic. */
    public @Nullable Tensor criticStates() {
        return criticStates;
    }

    /** A row's action as a value of its space. An array is overwritten by the next call for that row. */
    public Object action(int row) {
        if (actionSpace instanceof Discrete) {
            return actions.ints()[row];
        }
        if (actionSpace instanceof Box) {
            float[] action = actionArrays[row];
            System.arraycopy(actions.floats(), row * action.length, action, 0, action.length);
            return action;
        }
        return actionSpace.read(actions, row);
    }

    /** A row's observation as a value of its space, whichever way it was written. */
    public Object observation(int row) {
        Object value = values[row];
        return value == null ? observationSpace.read(observations, row) : value;
    }

    /** Writes a row's observation, which must stay unchanged until that row's next step or reset. */
    public void setObservation(int row, @Nullable Object observation) {
        if (observationSpace instanceof Discrete && observation != null) {
            observations.ints()[row] = (Integer) observation;
        } else if (observation == null) {
            throw new BellmanException("the observation is not valid: it is null");
        } else {
            values[row] = observation;
        }
    }

    /** Writes what a row's action led to, but for its mask. */
    public void set(int row, Step<?> step) {
        setObservation(row, step.observation());
        rewards[row] = step.reward();
        terminated[row] = step.terminated();
        truncated[row] = step.truncated();
        livesLost[row] = step.lifeLost();
        elapsed[row] = step.elapsed();
    }

    /** Asks which actions are legal, into a row of the masks. */
    public void setMask(int row, Masked legal) {
        Tensor mask = Objects.requireNonNull(masks, "The task has no masks");
        for (int action = 0; action < mask.rowSize(); action++) {
            mask.bytes()[row * mask.rowSize() + action] = (byte) (legal.isLegal(action) ? 1 : 0);
        }
    }

    /** Says what decides which record actions are legal in a row. It is asked about the row's present state, whenever the row is not stepping. */
    public void setConstraints(int row, @Nullable Constrained<?> legal) {
        constraints[row] = legal;
    }

    public @Nullable Constrained<?> constraints(int row) {
        return constraints[row];
    }

    /** All but {@link #active} by name, with every observation in its column. */
    @SuppressWarnings("unchecked") // A value of another type is refused by the space.
    public Batch columns() {
        for (int row = 0; row < values.length; row++) {
            Object value = values[row];
            if (value != null) {
                ((Space<Object>) observationSpace).write(value, observations, row);
            }
        }
        return columns;
    }
}
