package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What a policy remembers of each row's episode. If the policy is not recurrent, it holds nothing and does nothing. */
public final class RecurrentState implements Stateful {
    private final @Nullable Tensor current;
    private final @Nullable Tensor previous;
    private final @Nullable Tensor reached;

    RecurrentState(PolicyHead head) {
        current = head instanceof PolicyHead.Recurrent recurrent
                ? Tensor.zeros(DataType.FLOAT, recurrent.state().shape())
                : null;
        previous = current == null ? null : current.copy();
        reached = current == null ? null : current.copy();
    }

    /** The buffer {@code [rows, width]} that the next step starts from. */
    public @Nullable Tensor current() {
        return current;
    }

    /** The buffer of what the latest step started from, which is a rollout's column {@link RolloutBuffer#STATES}. */
    public @Nullable Tensor previous() {
        return previous;
    }

    /** The buffer of what the latest step reached, from which its next observation is valued. No reset touches it. */
    public @Nullable Tensor reached() {
        return reached;
    }

    /** {@link #previous} and {@link #reached}, as part of an agent's {@link Agent#notes}. */
    public Batch notes(int rows) {
        return Batch.of(rows).with(RolloutBuffer.STATES, previous).with("reached_states", reached);
    }

    /** Forgets the row's episode. */
    public void reset(int row) {
        if (current != null) {
            Arrays.fill(current.floats(), row * current.rowSize(), (row + 1) * current.rowSize(), 0);
        }
    }

    /** Likewise for each row whose episode has ended. Take the value of its last observation first. Where rows may be idle, Bellman does this instead. */
    public void resetEnded(Transitions transitions) {
        for (int row = 0; current != null && transitions.idle() == null && row < transitions.size(); row++) {
            if (transitions.ended(row)) {
                reset(row);
            }
        }
    }

    @Override
    public void sync(State state) {
        if (current != null) {
            state.sync("recurrent_state", current);
        }
    }

    /** Moves the rows that are playing on to their rows of {@code next}. */
    void advance(Tensor next, IntPredicate playing) {
        Objects.requireNonNull(previous).set(Objects.requireNonNull(current));
        for (int row = 0; row < next.shape().dim(0); row++) {
            if (playing.test(row)) {
                current.setRow(row, next, row);
            }
        }
        Objects.requireNonNull(reached).set(current);
    }
}
