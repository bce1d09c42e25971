package dev.bellman.core.collect;

import dev.bellman.api.Stateful;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Plain environments as a vector environment, a copy for each row. They stay their owner's to close. */
public final class EnvironmentCopies implements VectorEnvironment<Object, Object> {
    private final Environment<Object, Object>[] copies;
    private final boolean masked;

    @SuppressWarnings("unchecked") // A copy is given only values of its own spaces.
    public EnvironmentCopies(List<? extends Environment<?, ?>> copies) {
        this.copies = (Environment<Object, Object>[]) copies.toArray(Environment<?, ?>[]::new);
        this.masked = copies.getFirst() instanceof Masked;
    }

    public List<Environment<?, ?>> copies() {
        return List.of(copies);
    }

    @Override
    public Space<Object> observationSpace() {
        return copies[0].observationSpace();
    }

    @Override
    public ActionSpace<Object> actionSpace() {
        return copies[0].actionSpace();
    }

    @Override
    public void reset(int row, long seed, StepBatch batch) {
        batch.setObservation(row, Objects.requireNonNull(copies[row].reset(seed), "reset returned null"));
        batch.setConstraints(row, copies[row] instanceof Constrained<?> legal ? legal : null);
        writeMask(row, batch);
    }

    /** A shard is one row. */
    @Override
    public void step(int row, int end, StepBatch batch) {
        if (batch.active()[row]) {
            batch.set(row, Objects.requireNonNull(copies[row].step(batch.action(row)), "step returned null"));
            writeMask(row, batch);
        }
    }

    @Override
    public int shardRows() {
        return 1;
    }

    @Override
    public boolean masked() {
        return masked;
    }

    @Override
    public Optional<Stateful> state(int row) {
        return copies[row] instanceof Stateful state ? Optional.of(state) : Optional.empty();
    }

    @Override
    public Map<String, Double> metrics(int row) {
        return copies[row] instanceof Measured measured ? measured.metrics() : Map.of();
    }

    private void writeMask(int row, StepBatch batch) {
        if (masked) {
            batch.setMask(row, (Masked) copies[row]);
        }
    }
}
