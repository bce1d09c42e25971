package dev.bellman.core.memory;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.plugin.Setting;

/** The memory {@code uniform}. */
public final class UniformMemoryProvider implements MemoryProvider<UniformMemoryProvider.Options> {
    /** The keys under {@code memory}. */
    public record Options(
            @Setting(value = Capacity.DEFAULT, doc = Capacity.DOC, min = 1, max = Capacity.MAX)
            int capacitySteps) {}

    @Override
    public String id() {
        return "uniform";
    }

    @Override
    public String description() {
        return "Keeps the newest transitions and draws each as often as any other";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public ReplayMemory create(Options settings, Task task, Horizon horizon) {
        return create(settings, task, horizon, new ThreadPool(1));
    }

    @Override
    public ReplayMemory create(Options settings, Task task, Horizon horizon, ThreadPool pool) {
        Capacity.requireFits(settings.capacitySteps(), bytes(settings, task));
        return new UniformMemory(task, horizon, settings.capacitySteps(), pool);
    }

    @Override
    public long bytes(Options settings, Task task) {
        return settings.capacitySteps() * TransitionRing.bytesPerStep(task);
    }
}
