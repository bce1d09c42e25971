package dev.bellman.core.memory;

import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.testkit.MemoryContract;

class UniformMemoryContractTest extends MemoryContract {
    @Override
    protected ReplayMemory create(Task task, Horizon horizon, int capacity) {
        return new UniformMemoryProvider().create(new UniformMemoryProvider.Options(capacity), task, horizon);
    }
}
