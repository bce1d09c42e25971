package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.memory.UniformMemoryProvider;
import dev.bellman.store.Snapshot;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class UniformMemoryTest {
    private static final Horizon ONE_STEP = new Horizon(1, 0.9);

    static ReplayMemory uniform(Task task, Horizon horizon, int capacity) {
        return new UniformMemoryProvider().create(new UniformMemoryProvider.Options(capacity), task, horizon);
    }

    @Test
    void savesEachFrameOnceAndOnlyWhatIsFilled() {
        Task task =
                Task.of(Bytes.of(4, 20, 20), new Discrete(5000)).withHistory(4).withCopies(2);
        try (ReplayMemory memory = uniform(task, ONE_STEP, 1000)) {
            ReplayModel model = new ReplayModel(task, ONE_STEP, 0.005, 1);
            model.play(50, memory);
            assertThat(savedBytes(memory)).isBetween(100L * 400, 100L * 480);
            for (int round = 0; round < 4; round++) {
                model.play(500, memory);
                assertThat(savedBytes(memory)).isBetween(1000L * 400, 1000L * 470);
            }
        }
    }

    @Test
    void restoresColumnsOfSeveralChunks() {
        Task task = Task.of(Box.unbounded(2), new Discrete(5000));
        try (ReplayMemory memory = uniform(task, ONE_STEP, 1500);
                ReplayMemory restored = uniform(task, ONE_STEP, 1500)) {
            ReplayModel model = new ReplayModel(task, ONE_STEP, 0.5, 1);
            model.play(2000, memory);
            Snapshot.of(memory).restore(restored);
            assertThat(model.verify(restored)).hasSize(1500);
        }
    }

    @Test
    void drawsEveryTransitionEquallyOften() {
        Task task = Task.of(new Discrete(200), new Discrete(100)).withCopies(2);
        try (ReplayMemory memory = uniform(task, ONE_STEP, 10)) {
            new ReplayModel(task, ONE_STEP, 0.2, 1).play(12, memory);
            Map<Integer, Long> counts = ReplayModel.draw(memory, task, 10_000, new Rng(1)).stream()
                    .collect(Collectors.groupingBy(ReplayModel.Row::serial, Collectors.counting()));
            assertThat(counts.values()).hasSize(10).allMatch(count -> Math.abs(count - 1000) < 120);
        }
    }

    @Test
    void allocatesNothingOnceFull() {
        Task task = Task.of(Box.unbounded(4), new Discrete(2));
        try (ReplayMemory memory = uniform(task, ONE_STEP, 100)) {
            Transitions step = Transitions.allocate(task);
            ReplayBatch batch = ReplayBatch.allocate(task, 8);
            Rng random = new Rng(1);
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 10; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 1000; i++) {
                    memory.add(step);
                    memory.sample(random, batch);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        }
    }

    @Test
    void refusesAMemoryLargerThanTheMachine() {
        Task task = Task.of(Bytes.of(4, 210, 160, 3), new Discrete(4)).withHistory(4);
        assertThatThrownBy(() -> uniform(task, ONE_STEP, 1_000_000_000))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("1,000,000,000 steps needs 100,860.0 GB", "memory.capacity_steps");
    }

    private static long savedBytes(ReplayMemory memory) {
        List<ByteBuffer> blocks = new ArrayList<>();
        memory.sync(new State() {
            @Override
            public boolean restoring() {
                return false;
            }

            @Override
            public long sync(String name, long value) {
                return value;
            }

            @Override
            public void sync(String name, ByteBuffer block) {
                blocks.add(block);
            }

            @Override
            public State child(String name) {
                return this;
            }
        });
        assertThat(blocks)
                .as("frames are saved from where they lie, off the heap")
                .allMatch(block -> block.isDirect() || block.remaining() < 100);
        return blocks.stream().mapToLong(ByteBuffer::remaining).sum();
    }
}
