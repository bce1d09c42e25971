package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.store.Snapshot;
import java.util.SortedMap;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class MemoryPropertiesTest {
    @Property(seed = "1", tries = 200)
    void drawsWhatANaiveModelHolds(
            @ForAll boolean prioritized,
            @ForAll boolean masked,
            @ForAll @IntRange(min = 1, max = 4) int history,
            @ForAll @IntRange(min = 1, max = 3) int copies,
            @ForAll @IntRange(min = 1, max = 5) int steps,
            @ForAll @IntRange(min = 1, max = 20) int capacity,
            @ForAll @IntRange(max = 60) int endPercent,
            @ForAll long seed) {
        Task plain = Task.of(Bytes.of(history, 2), new Discrete(90))
                .withHistory(history)
                .withCopies(copies);
        Task task = masked ? plain.withMasks() : plain;
        Horizon horizon = new Horizon(steps, 0.9);
        Supplier<ReplayMemory> factory = () -> prioritized
                ? PrioritizedMemoryTest.prioritized(task, horizon, capacity)
                : UniformMemoryTest.uniform(task, horizon, capacity);
        ReplayModel model = new ReplayModel(task, horizon, endPercent / 100.0, seed);
        try (ReplayMemory first = factory.get();
                ReplayMemory second = factory.get()) {
            model.play(8, first);
            assertHoldsTheNewest(first, model, capacity, steps * copies);
            Snapshot.of(first).restore(second);
            model.play(22, second);
            assertHoldsTheNewest(second, model, capacity, steps * copies);
        }
    }

    private static void assertHoldsTheNewest(ReplayMemory memory, ReplayModel model, int capacity, int lag) {
        SortedMap<Integer, ReplayModel.Row> complete = model.complete();
        int size = Math.min(capacity, complete.size());
        assertThat(memory.size()).isEqualTo(size);
        assertThat(model.verify(memory))
                .hasSize(size)
                .allMatch(serial -> serial >= complete.lastKey() - capacity - 2 * lag);
    }
}
