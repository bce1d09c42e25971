package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.memory.PrioritizedMemoryProvider;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class PrioritizedMemoryTest extends MemoryContract {
    private static final Task TASK = Task.of(new Discrete(200), new Discrete(100));
    private static final Horizon ONE_STEP = new Horizon(1, 0.9);

    private final ReplayModel model = new ReplayModel(TASK, ONE_STEP, 0, 1);

    @Override
    protected ReplayMemory create(Task task, Horizon horizon, int capacity) {
        return prioritized(task, horizon, capacity);
    }

    static ReplayMemory prioritized(Task task, Horizon horizon, int capacity) {
        return new PrioritizedMemoryProvider()
                .create(
                        new PrioritizedMemoryProvider.Options(capacity, 0.6, Schedule.constant(0.4), 1e-6),
                        task,
                        horizon);
    }

    @Test
    void drawsEqualPrioritiesEquallyAndGivesANewItemTheHighest() {
        try (ReplayMemory memory = filled(2, 0.5, Schedule.constant(1), 0)) {
            prioritize(memory, 0.3f, 0.3f);
            assertThat(shares(memory)).containsExactly(new double[] {0.5, 0.5, 0, 0}, within(0.015));

            prioritize(memory, 2.7f, 0.3f);
            model.play(1, memory);
            assertThat(shares(memory)).containsExactly(new double[] {3 / 7.0, 1 / 7.0, 3 / 7.0, 0}, within(0.015));
        }
    }

    @Test
    void aHugeErrorStopsRaisingNewPrioritiesOnceItsTransitionIsLongGone() {
        try (ReplayMemory memory = filled(4, 1, Schedule.constant(1), 0)) {
            prioritize(memory, 1e9f);
            model.play(4, memory);
            ReplayBatch batch = ReplayBatch.allocate(TASK, 4);
            Arrays.setAll(batch.ids(), row -> 4 + row);
            memory.prioritize(batch, new float[] {2, 2, 2, 2});

            model.play(1, memory);

            assertThat(shares(memory)).containsExactly(new double[] {0.25, 0.25, 0.25, 0.25}, within(0.015));
        }
    }

    @Test
    void aDrawAtTheTopOfTheRangeFindsTheLastItemWithAPriority() {
        try (ReplayMemory memory = filled(4, 1, Schedule.constant(1), 0)) {
            Rng random = new Rng(1);
            for (int i = 0; i < 10_000; i++) {
                prioritize(memory, random.nextFloat() * 1e6f, random.nextFloat(), random.nextFloat() * 1e-6f, 7);
            }
            prioritize(memory, 0.1f, 0.2f, 0, 0);
            ReplayBatch batch = ReplayBatch.allocate(TASK, 1);
            RandomGenerator top = () -> -1L;
            memory.sample(top, batch);
            assertThat(batch.actions().ints()).containsExactly(1);
            assertThat(batch.weights().floats()).containsExactly(1);
        }
    }

    @Test
    void weightsFollowTheImportanceSchedule() {
        try (ReplayMemory memory = filled(2, 1, new Schedule(0, 1, 4), 0)) {
            prioritize(memory, 1, -4);
            ReplayBatch batch = ReplayBatch.allocate(TASK, 100);
            memory.sample(new Rng(1), batch);
            for (int row = 0; row < batch.size(); row++) {
                assertThat(batch.weights().floats()[row])
                        .isEqualTo(batch.actions().ints()[row] == 0 ? 1 : 0.5f);
            }
        }
    }

    @Test
    void aSmallErrorGetsTheLeastPriority() {
        try (ReplayMemory memory = filled(2, 1, Schedule.constant(1), 0.25)) {
            prioritize(memory, 0, 1);
            assertThat(shares(memory)).containsExactly(new double[] {0.2, 0.8, 0, 0}, within(0.015));
        }
    }

    @Test
    void prioritiesThatAreAllZeroAreDrawnUniformly() {
        try (ReplayMemory memory = filled(2, 1, Schedule.constant(1), 0)) {
            prioritize(memory, 0, 0);
            assertThat(shares(memory)).containsExactly(new double[] {0.5, 0.5, 0, 0}, within(0.015));
        }
    }

    @Test
    void anErrorOfAForgottenTransitionDoesNotReachItsSuccessor() {
        try (ReplayMemory memory = filled(8, 1, Schedule.constant(1), 0)) {
            prioritize(memory, 100, 100);
            assertThat(shares(memory)).containsExactly(new double[] {0.25, 0.25, 0.25, 0.25}, within(0.015));
        }
    }

    private ReplayMemory filled(int steps, double exponent, Schedule importance, double least) {
        ReplayMemory memory = new PrioritizedMemoryProvider()
                .create(new PrioritizedMemoryProvider.Options(4, exponent, importance, least), TASK, ONE_STEP);
        model.play(steps, memory);
        return memory;
    }

    /** Reports an error for each of the first transitions that were added. */
    private static void prioritize(ReplayMemory memory, float... errors) {
        ReplayBatch batch = ReplayBatch.allocate(TASK, errors.length);
        Arrays.setAll(batch.ids(), row -> row);
        memory.prioritize(batch, errors);
    }

    private static double[] shares(ReplayMemory memory) {
        double[] shares = new double[4];
        ReplayModel.draw(memory, TASK, 20_000, new Rng(1)).forEach(row -> shares[row.serial() % 4] += 1.0 / 20_000);
        return shares;
    }
}
