package dev.bellman.runtime;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.runtime.program.Program;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link PortablePolicy} that acts in one stream of episodes, for one thread at a time. It keeps the history and the memory that the
 * policy needs. A call that throws leaves them as they were.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public final class PortableActor<O, A> {
    private final PolicyFile file;
    private final Space<Object> observations;
    private final ActionSpace<?> actions;
    private final boolean greedy;
    private final Program.Instance program;
    private final Tensor observed;
    private final Rng random;
    private final @Nullable HeadSelector plain;
    private final @Nullable RecordSelector records;
    private final float[] reals;
    /** Each index once, since boxing one above 127 allocates. */
    private final @Nullable Integer[] indexes;

    @SuppressWarnings("unchecked") // The policy has checked the types.
    PortableActor(PolicyFile file, Space<?> observations, ActionSpace<?> actions, boolean greedy, long seed) {
        this.file = file;
        this.observations = (Space<Object>) observations;
        this.actions = actions;
        this.greedy = greedy;
        program = file.program.newInstance();
        random = new Rng(seed);
        Shape row = Shape.of(1, observations.shape().size());
        observed = observations.type() == DataType.FLOAT
                ? Tensor.ofFloats(row, program.value(file.observationInput))
                : Tensor.zeros(observations.type(), row);
        records = actions instanceof RecordSpace<?> record ? new RecordSelector(file, record, program) : null;
        plain = records == null ? new HeadSelector(file.heads.get(0), actions, program) : null;
        reals = new float[actions.shape().size()];
        indexes = new Integer[actions instanceof Discrete discrete ? discrete.count() : 0];
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = i;
        }
    }

    /** Forgets the episode: the next observation is the first of another. */
    public void reset() {
        for (int i = 0; i < file.memories.size(); i++) {
            Arrays.fill(program.value(file.memories.get(i).input()), 0);
        }
    }

    /** The action for the episode's next observation. A continuous one is an array that the next call overwrites. */
    public A act(O observation) {
        return choose(observation, null, null);
    }

    /** Likewise, among the discrete actions that {@code legal} allows. */
    public A act(O observation, IntPredicate legal) {
        return choose(observation, Objects.requireNonNull(legal), null);
    }

    /** Likewise, among the record actions that {@code legal} allows. */
    public A actWithin(O observation, Constraint<A> legal) {
        return choose(observation, null, Objects.requireNonNull(legal));
    }

    /** Runs the program on zeros, which shows whether it is well formed. */
    void probe() {
        program.run();
    }

    @SuppressWarnings("unchecked") // The policy has checked the types.
    A choose(O observation, @Nullable IntPredicate mask, @Nullable Constraint<A> constraint) {
        requireSuitable(mask != null, constraint != null);
        observe(observation);
        if (records != null) {
            records.clear();
        }
        program.run();
        Object action;
        try {
            action = records != null
                    ? records.choose(observed, constraint == null ? null : new Adapter<>(constraint), mode(), random)
                    : choosePlain(Objects.requireNonNull(plain), mask);
        } catch (BellmanException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        for (int i = 0; i < file.memories.size(); i++) {
            float[] next = program.value(file.memories.get(i).next());
            System.arraycopy(next, 0, program.value(file.memories.get(i).input()), 0, next.length);
        }
        return (A) action;
    }

    private void requireSuitable(boolean mask, boolean constraint) {
        if (records != null && (mask || (file.masked && !constraint))) {
            throw new IllegalArgumentException("This task's actions are records: say which are legal with actWithin");
        } else if (records == null && constraint) {
            throw new IllegalArgumentException("This task's actions are not records: call act");
        } else if (records == null ? mask && actions instanceof Box : constraint && !records.canBeConstrained()) {
            throw new IllegalArgumentException(
                    "Real numbers cannot be constrained: call act with the observation alone");
        } else if (records == null && file.masked && !mask) {
            throw new IllegalArgumentException("This task has action masks: say which actions are legal");
        }
    }

    private void observe(O observation) {
        try {
            observations.write(Objects.requireNonNull(observation, "The observation is null"), observed, 0);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The observation does not fit: " + e.getMessage(), e);
        }
        float[] input = program.value(file.observationInput);
        for (int i = 0; observed.type() != DataType.FLOAT && i < input.length; i++) {
            input[i] = (float) observed.get(i);
        }
    }

    private HeadSelector.Mode mode() {
        if (!greedy && file.epsilon > 0 && random.nextDouble() < file.epsilon) {
            return HeadSelector.Mode.UNIFORM;
        }
        return !greedy && file.samples ? HeadSelector.Mode.SAMPLE : HeadSelector.Mode.MOST_LIKELY;
    }

    private Object choosePlain(HeadSelector head, @Nullable IntPredicate legal) {
        if (actions instanceof Box box) {
            head.reals(mode(), random, reals, 0);
            box.clip(reals);
            return reals;
        }
        for (int i = 0; i < indexes.length; i++) {
            head.mask.bytes()[i] = (byte) (legal == null || legal.test(i) ? 1 : 0);
        }
        return Objects.requireNonNull(indexes[head.index(mode(), random)]);
    }

    private record Adapter<A>(Constraint<A> constraint) implements Constrained<A> {
        @Override
        public boolean isLegal(A action) {
            return constraint.isLegal(action);
        }

        @Override
        public boolean mayBeLegal(A action, int parts) {
            return constraint.mayBeLegal(action, parts);
        }
    }
}
