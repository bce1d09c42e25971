package dev.bellman.core.memory;

import dev.bellman.api.Schedule;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.plugin.Setting;

/** The memory {@code prioritized}. */
public final class PrioritizedMemoryProvider implements MemoryProvider<PrioritizedMemoryProvider.Options> {
    /** The keys under {@code memory}. */
    public record Options(
            @Setting(value = Capacity.DEFAULT, doc = Capacity.DOC, min = 1, max = Capacity.MAX)
            int capacitySteps,

            @Setting(
                    value = "0.6",
                    doc = "A transition is drawn in proportion to its priority to this power; 0 is uniform.",
                    min = 0,
                    max = 1)
            double priorityExponent,

            @Setting(
                    value = "0.4 to 1 over 1000000 steps",
                    doc = "How far importance weights undo the bias of the draw; 1 is fully.",
                    min = 0,
                    max = 1)
            Schedule importanceExponent,

            @Setting(
                    value = "1e-6",
                    doc = "The priority of a transition whose TD error is smaller than this.",
                    min = 0,
                    max = 1)
            double minPriority) {}

    @Override
    public String id() {
        return "prioritized";
    }

    @Override
    public String description() {
        return "Keeps the newest transitions and draws those with large TD errors more often";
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
        return new PrioritizedMemory(task, horizon, settings, pool);
    }

    @Override
    public long bytes(Options settings, Task task) {
        return settings.capacitySteps() * (TransitionRing.bytesPerStep(task) + SumTree.BYTES_PER_SLOT);
    }
}
