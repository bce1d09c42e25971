package dev.bellman.core.memory;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import java.util.random.RandomGenerator;

/**
 * Proportional prioritized replay (Schaul, Quan, Antonoglou and Silver, 2016). A new transition gets the highest priority
 * seen since the memory last began to be overwritten, or in the pass before. Weights are scaled so that the largest in each batch is 1.
 */
final class PrioritizedMemory implements ReplayMemory {
    private final PrioritizedMemoryProvider.Options options;
    private final UniformMemory uniform;
    private final TransitionRing ring;
    // A mass is a priority raised to the priority exponent.
    private final SumTree masses;
    private double highestMass = 1;
    private double highestThisPass;
    private long steps;

    PrioritizedMemory(Task task, Horizon horizon, PrioritizedMemoryProvider.Options options, ThreadPool pool) {
        this.options = options;
        uniform = new UniformMemory(task, horizon, options.capacitySteps(), pool);
        ring = uniform.ring();
        masses = new SumTree(options.capacitySteps());
    }

    @Override
    public void add(Transitions batch, int copy) {
        long before = ring.written();
        uniform.add(batch, copy);
        prioritizeNew(before, 1);
    }

    @Override
    public void add(Transitions batch) {
        long before = ring.written();
        uniform.add(batch);
        prioritizeNew(before, batch.size());
    }

    private void prioritizeNew(long before, int addedSteps) {
        for (long id = before; id < ring.written(); id++) {
            if (ring.slot(id) == 0 && highestThisPass > 0) {
                highestMass = highestThisPass;
                highestThisPass = 0;
            }
            masses.set(ring.slot(id), highestMass);
        }
        steps += addedSteps;
    }

    @Override
    public long size() {
        return ring.size();
    }

    @Override
    public void sample(RandomGenerator random, ReplayBatch batch) {
        if (masses.total() == 0) {
            // Priorities that are all 0 are all equal.
            uniform.sample(random, batch);
            return;
        }
        double least = Double.POSITIVE_INFINITY;
        for (int row = 0; row < batch.size(); row++) {
            int slot = masses.find(random.nextDouble());
            batch.ids()[row] = slot;
            least = Math.min(least, masses.get(slot));
        }
        double exponent = options.importanceExponent().at(steps);
        for (int row = 0; row < batch.size(); row++) {
            double mass = masses.get((int) batch.ids()[row]);
            batch.weights().floats()[row] = (float) StrictMath.pow(least / mass, exponent);
        }
        ring.read(batch);
    }

    @Override
    public boolean isPrioritized() {
        return true;
    }

    @Override
    public void prioritize(ReplayBatch batch, float[] errors) {
        for (int row = 0; row < batch.size(); row++) {
            DivergenceException.requireFinite("a TD error", errors[row]);
        }
        for (int row = 0; row < batch.size(); row++) {
            long id = batch.ids()[row];
            if (ring.holds(id)) {
                double priority = Math.max(Math.abs(errors[row]), options.minPriority());
                double mass = StrictMath.pow(priority, options.priorityExponent());
                masses.set(ring.slot(id), mass);
                highestMass = Math.max(highestMass, mass);
                highestThisPass = Math.max(highestThisPass, mass);
            }
        }
    }

    @Override
    public void sync(State state) {
        uniform.sync(state);
        steps = state.sync("steps", steps);
        highestMass = state.sync("highest_mass", highestMass);
        highestThisPass = state.format() == 1 ? highestMass : state.sync("highest_this_pass", highestThisPass);
        masses.sync(state.child("masses"), ring.size());
    }

    @Override
    public void close() {
        masses.close();
        uniform.close();
    }
}
