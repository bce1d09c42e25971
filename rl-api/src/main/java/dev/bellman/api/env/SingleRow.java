package dev.bellman.api.env;

import dev.bellman.api.agent.Choices;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A vector environment of one row, as a plain environment. */
class SingleRow<O, A> implements Environment<O, A>, Vectorized, Measured, Baselines<O, A> {
    final StepBatch batch;
    private final IntFunction<? extends VectorEnvironment<O, A>> factory;
    private final VectorEnvironment<O, A> row;

    SingleRow(IntFunction<? extends VectorEnvironment<O, A>> factory, VectorEnvironment<O, A> row) {
        this.factory = factory;
        this.row = row;
        batch = new StepBatch(row.observationSpace(), row.actionSpace(), row.masked(), 1);
        batch.active()[0] = true;
    }

    @Override
    public VectorEnvironment<O, A> vectorize(int rows) {
        return factory.apply(rows);
    }

    @Override
    public Space<O> observationSpace() {
        return row.observationSpace();
    }

    @Override
    public ActionSpace<A> actionSpace() {
        return row.actionSpace();
    }

    @Override
    public O reset(long seed) {
        row.reset(0, seed, batch);
        return observation();
    }

    @Override
    public Step<O> step(A action) {
        actionSpace().write(action, batch.actions(), 0);
        row.step(0, 1, batch);
        return new Step<>(
                observation(),
                batch.rewards()[0],
                batch.terminated()[0],
                batch.truncated()[0],
                batch.livesLost()[0],
                batch.elapsed()[0]);
    }

    @Override
    public OptionalInt stepLimit() {
        return row.stepLimit();
    }

    @Override
    public OptionalDouble passMark() {
        return row.passMark();
    }

    @Override
    public Map<String, Double> metrics() {
        return row.metrics(0);
    }

    @Override
    @SuppressWarnings("unchecked") // Its rules are for its own spaces.
    public Map<String, Function<O, A>> baselines() {
        return row instanceof Baselines<?, ?> rules ? ((Baselines<O, A>) rules).baselines() : Map.of();
    }

    @Override
    public void close() {
        row.close();
    }

    @SuppressWarnings("unchecked") // The batch holds values of this space.
    private O observation() {
        return (O) batch.observation(0);
    }

    static final class WithConstraints<O, A> extends SingleRow<O, A> implements Constrained<A> {
        WithConstraints(IntFunction<? extends VectorEnvironment<O, A>> factory, VectorEnvironment<O, A> row) {
            super(factory, row);
        }

        @Override
        public boolean isLegal(A action) {
            return constraints().isLegal(action);
        }

        @Override
        public boolean mayBeLegal(A action, int parts) {
            return constraints().mayBeLegal(action, parts);
        }

        @SuppressWarnings("unchecked") // They are those of this action space.
        private Constrained<A> constraints() {
            return (Constrained<A>) Objects.requireNonNull(batch.constraints(0), "reset must call setConstraints");
        }
    }

    static final class WithMasks<O, A> extends SingleRow<O, A> implements Masked {
        WithMasks(IntFunction<? extends VectorEnvironment<O, A>> factory, VectorEnvironment<O, A> row) {
            super(factory, row);
        }

        @Override
        public boolean isLegal(int action) {
            return Choices.isLegal(batch.masks(), 0, action);
        }
    }
}
