package dev.bellman.core.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Snapshot;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CompressedFramesTest {
    private static final int SIZE = 2100;
    private static final int HISTORY = 3;
    private static final int COPIES = 3;
    private static final Horizon HORIZON = new Horizon(2, 0.9);
    private static final Task IMAGES = task(Bytes.of(HISTORY, SIZE));

    private static Task task(Space<?> observations) {
        return Task.of(observations, new Discrete(100_000)).withHistory(HISTORY).withCopies(COPIES);
    }

    @Property(seed = "1", tries = 20)
    void drawsWhatWasAdded(
            @ForAll long seed, @ForAll boolean floats, @ForAll @IntRange(min = 1, max = 300) int capacity) {
        Task task = floats ? task(Box.unbounded(HISTORY * SIZE)) : IMAGES;
        Rng random = new Rng(seed);
        Play play = new Play(task, seed);
        try (ThreadPool pool = new ThreadPool(2);
                ReplayMemory memory = new UniformMemory(task, new Horizon(1, 0.9), capacity, pool)) {
            ReplayBatch batch = ReplayBatch.allocate(task, 16);
            for (int round = 0; round < 8; round++) {
                play.steps(20, () -> random.nextInt(3) == 0 ? 1 : random.nextDouble(0.4), memory);
                memory.sample(random, batch);
                for (int row = 0; row < batch.size(); row++) {
                    assertThat(List.of(hash(batch.observations(), row), hash(batch.nextObservations(), row)))
                            .isEqualTo(play.hashes.get(batch.actions().ints()[row]));
                }
            }
        }
    }

    @Property(seed = "1", tries = 5)
    void savesTheSameBytesWhateverTheThreadsAndAfterAResume(@ForAll long seed) {
        Rng random = new Rng(seed);
        Play play = new Play(IMAGES, seed);
        try (ThreadPool pool = new ThreadPool(3);
                ReplayMemory alone = new UniformMemory(IMAGES, HORIZON, 200, new ThreadPool(1));
                ReplayMemory resumed = new UniformMemory(IMAGES, HORIZON, 200, pool)) {
            play.steps(random.nextInt(200), random::nextDouble, alone);
            Snapshot.of(alone).restore(resumed);
            play.steps(150, random::nextDouble, alone, resumed);
            assertThat(saved(resumed).equals(saved(alone))).isTrue();
        }
    }

    @Test
    void shrinksWithItsFramesAndStaysWithinItsEstimateAsTheyChange() {
        int capacity = 4000;
        long estimate = capacity * TransitionRing.bytesPerStep(IMAGES);
        Play play = new Play(IMAGES, 1);
        try (ReplayMemory memory = new UniformMemory(IMAGES, HORIZON, capacity, new ThreadPool(1))) {
            play.steps(capacity * 2, () -> 0.05, memory);
            assertThat(savedBytes(memory)).isLessThan(estimate / 6);
            for (double noise : new double[] {1, 0.3, 1}) {
                play.steps(capacity / 2, () -> noise, memory);
            }
            // The estimate leaves out each episode's first frame, and the two pages that are partly filled.
            assertThat(savedBytes(memory)).isBetween(estimate, estimate * 103 / 100 + (512 << 10));
        }
    }

    private static long savedBytes(ReplayMemory memory) {
        return saved(memory).stream().mapToLong(ByteBuffer::remaining).sum();
    }

    private static List<ByteBuffer> saved(ReplayMemory memory) {
        List<ByteBuffer> blocks = new ArrayList<>();
        memory.sync(new State() {
            @Override
            public boolean restoring() {
                return false;
            }

            @Override
            public long sync(String name, long value) {
                blocks.add(ByteBuffer.allocate(Long.BYTES).putLong(0, value));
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
        return blocks;
    }

    private static int hash(Tensor batch, int row) {
        long bytes = (long) batch.rowSize() * batch.type().bytes();
        return Arrays.hashCode(Column.segment(batch).asSlice(row * bytes, bytes).toArray(ValueLayout.JAVA_BYTE));
    }

    /** Episodes of frames that are zero but for a stretch of noise. An action is the serial number of its step. */
    private static final class Play {
        final List<List<Integer>> hashes = new ArrayList<>();
        private final Transitions step;
        private final MemorySegment observations;
        private final MemorySegment next;
        private final long frameBytes;
        private final Rng random;

        Play(Task task, long seed) {
            step = Transitions.allocate(task);
            observations = Column.segment(step.observations());
            next = Column.segment(step.nextObservations());
            frameBytes = next.byteSize() / (COPIES * HISTORY);
            random = new Rng(seed);
        }

        void steps(int count, DoubleSupplier noisyShare, ReplayMemory... memories) {
            for (int i = 0; i < count; i++) {
                MemorySegment.copy(observations, frameBytes, next, 0, next.byteSize() - frameBytes);
                for (int copy = 0; copy < COPIES; copy++) {
                    draw(next, (copy + 1) * HISTORY - 1, noisyShare.getAsDouble());
                    step.terminated()[copy] = random.nextInt(50) == 0;
                    step.actions().ints()[copy] = hashes.size();
                    hashes.add(List.of(hash(step.observations(), copy), hash(step.nextObservations(), copy)));
                }
                Arrays.stream(memories).forEach(memory -> memory.add(step));
                observations.copyFrom(next);
                for (int copy = 0; copy < COPIES; copy++) {
                    if (step.terminated()[copy]) {
                        draw(observations, copy * HISTORY, noisyShare.getAsDouble());
                    }
                }
            }
        }

        private void draw(MemorySegment batch, int piece, double noisyShare) {
            byte[] noise = new byte[(int) (noisyShare * frameBytes)];
            random.nextBytes(noise);
            batch.asSlice(piece * frameBytes, frameBytes).fill((byte) 0).copyFrom(MemorySegment.ofArray(noise));
        }
    }
}
