package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Draws every transition as often as any other. */
final class UniformMemory implements ReplayMemory {

    private final TransitionRing ring;
    private final NStepAccumulator accumulator;

    UniformMemory(Task task, Horizon horizon, int capacity, ThreadPool pool) {
        ring = new TransitionRing(task, capacity, pool);
        accumulator = new NStepAccumulator(ring, task, horizon, pool);
    }

    TransitionRing ring() {
        return ring;
    }

    @Override
    public void add(Transitions batch, int copy) {
        accumulator.add(batch, copy, copy + 1);
    }

    @Override
    public void add(Transitions batch) {
        accumulator.add(batch, 0, batch.size());
    }

    @Override
    public long size() {
        return ring.size();
    }

    @Override
    public void sample(RandomGenerator random, ReplayBatch batch) {
        int size = ring.size();
        if (size == 0) {
            throw new IllegalStateException("The replay memory holds nothing to draw yet");
        }
        for (int row = 0; row < batch.size(); row++) {
            batch.ids()[row] = random.nextInt(size);
        }
        ring.read(batch);
        Arrays.fill(batch.weights().floats(), 1);
    }

    @Override
    public void sync(State state) {
        state.sync("ring", ring);
        state.sync("pending", accumulator);
    }

    @Override
    public void close() {
        ring.close();
    }
}
