package dev.bellman.testkit;

import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.core.memory.UniformMemoryProvider;

class UniformMemoryContractTest extends MemoryContract {
    @Override
    protected ReplayMemory create(Task task, Horizon horizon, int capacity) {
        return new UniformMemoryProvider().create(new UniformMemoryProvider.Options(capacity), task, horizon);
    }
}
