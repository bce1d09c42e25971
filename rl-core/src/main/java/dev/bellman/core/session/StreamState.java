package dev.bellman.core.session;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.Failures;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One stream of a session. Its caller's thread writes it before a call, and the session's during one. */
public final class StreamState {
    static final int NO_ROW = -1;

    private final @Nullable Masked masked;
    private final @Nullable Constrained<Object> constraints;
    private final boolean[] legal;

    int row = NO_ROW;

    /** Kept so that a stream which has lost its row can go on in another. */
    @Nullable
    Object observation;

    /** Whether the episode has been in one row from its start. */
    boolean whole;

    /** When the session last heard from it, in calls. */
    long heard;

    /** The call that waits for an action. */
    @Nullable
    Call deciding;

    @Nullable
    Throwable fault;

    HeldSteps.@Nullable Decision open;

    @Nullable
    Object action;

    long decision = -1;
    boolean observed;

    @SuppressWarnings("unchecked") // They are asked only about values of the action space.
    public StreamState(Spaces spaces, @Nullable Masked masked, @Nullable Constrained<?> constraints) {
        boolean discrete = spaces.actions() instanceof Discrete;
        if ((masked != null) != (spaces.masked() && discrete)
                || (constraints != null) != (spaces.masked() && !discrete)) {
            throw new InvalidInputException(
                    "A stream must say which actions are legal just as its session does, which has " + spaces);
        }
        this.masked = masked;
        this.constraints = constraints == null ? null : new Guard((Constrained<Object>) constraints);
        legal = new boolean[masked == null ? 0 : ((Discrete) spaces.actions()).count()];
    }

    /** The id of the latest decision, or -1 before the first. */
    public long decision() {
        return decision;
    }

    /** Whether the latest step was taken in, though its call may have thrown for another reason. */
    public boolean takeObserved() {
        boolean taken = observed;
        observed = false;
        return taken;
    }

    /** Asks for the mask on the caller's thread, where a slow answer delays no other stream. */
    void askLegal() {
        for (int i = 0; masked != null && i < legal.length; i++) {
            legal[i] = masked.isLegal(i);
        }
    }

    void writeLegal(StepBatch steps) {
        if (masked != null) {
            steps.setMask(row, i -> legal[i]);
        }
        steps.setConstraints(row, constraints);
    }

    /** Keeps a constraint that throws from failing the other decisions of its batch. */
    private final class Guard implements Constrained<Object> {
        private final Constrained<Object> own;

        Guard(Constrained<Object> own) {
            this.own = own;
        }

        @Override
        public boolean isLegal(Object candidate) {
            return ask(() -> own.isLegal(candidate));
        }

        @Override
        public boolean mayBeLegal(Object candidate, int parts) {
            return ask(() -> own.mayBeLegal(candidate, parts));
        }

        private boolean ask(BooleanSupplier question) {
            try {
                return fault != null || question.getAsBoolean();
            } catch (RuntimeException | AssertionError | LinkageError e) {
                if (deciding == null) {
                    throw e;
                }
                fault = new BellmanException(
                        "The simulator failed to say which actions are legal: " + Failures.describe(e), e);
                return true;
            }
        }
    }
}
