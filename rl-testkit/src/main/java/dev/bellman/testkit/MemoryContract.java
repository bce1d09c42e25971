package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.store.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every {@link ReplayMemory} must do. Extend it and implement {@link #create}. */
public abstract class MemoryContract {
    private static final double DISCOUNT = 0.9;
    private static final Task PLAIN = Task.of(Box.unbounded(3), new Discrete(500));
    private static final Task PAIR_TASK =
            Task.of(Bytes.of(2, 3), PLAIN.actions()).withHistory(2).withCopies(2);

    private final List<ReplayMemory> opened = new ArrayList<>();

    /** A new, empty memory that keeps {@code capacity} transitions. */
    protected abstract ReplayMemory create(Task task, Horizon horizon, int capacity);

    @AfterEach
    public void closeMemories() {
        opened.forEach(ReplayMemory::close);
    }

    @Test
    public void bootstrapsAfterATruncationButNotAfterATermination() {
        assertThat(new Script(1, 1, 8).step(1, 10, false, true).targets())
                .as("truncated")
                .containsExactly(10.0);
        assertThat(new Script(1, 1, 8).step(1, 10, true, false).targets())
                .as("terminated")
                .containsExactly(1.0);
        assertThat(new Script(1, 1, 8).step(1, 10, true, true).targets())
                .as("both")
                .containsExactly(1.0);
    }

    @Test
    public void keepsTheTrueLastObservationOfATruncatedEpisode() {
        for (int history : new int[] {1, 4}) {
            Script script =
                    new Script(1, history, 8).step(1, 10, false, true).reset(2).step(0, 3, true, false);
            assertThat(script.targets())
                    .as("2.8 means that the next episode's start was used")
                    .containsExactly(10.0, 0.0);
        }
    }

    @Test
    public void holdsNoTransitionFromOneEpisodeToTheNext() {
        Script script = new Script(1, 1, 8);
        for (int episode = 0; episode < 2; episode++) {
            script.reset(0).step(0, 1).step(0, 2, true, false);
        }
        assertThat(script.rows().stream().map(row -> row.observation() + ">" + row.next()))
                .containsExactly("[0.0]>[1.0]", "[1.0]>[2.0]", "[0.0]>[1.0]", "[1.0]>[2.0]");
    }

    @Test
    public void endsAReturnWithItsEpisode() {
        Script script =
                new Script(3, 1, 8).step(1, 0).step(1, 0, true, false).reset(0).step(100, 0, true, false);
        assertThat(script.targets()).containsExactly(1.9, 1.0, 100.0);
    }

    @Test
    public void discountsAShortReturnByItsOwnLength() {
        assertThat(new Script(3, 1, 8).step(1, 0).step(1, 10, false, true).targets())
                .as("9.19 means that two steps were discounted as three")
                .containsExactly(10.0, 10.0);
        assertThat(new Script(3, 1, 8).step(1, 0).step(1, 10, true, false).targets())
                .containsExactly(1.9, 1.0);
    }

    @Test
    public void neverPairsTheNewestStepWithTheOldest() {
        Script script = new Script(2, 1, 4);
        IntStream.rangeClosed(1, 6).forEach(number -> script.step(number, 0));
        assertThat(script.targets()).contains(6.6, 8.5, 10.4).isSubsetOf(4.7, 6.6, 8.5, 10.4);
    }

    @Test
    public void stacksOnlyFramesOfTheSameEpisode() {
        check(Task.of(Bytes.of(4, 2, 3), PLAIN.actions()).withHistory(4), 3, 20);
    }

    @Test
    public void copiesWhatItIsGiven() {
        check(PLAIN, 1, 100);
    }

    @Test
    public void keepsEnvironmentCopiesApart() {
        check(PLAIN.withCopies(3), 3, 60);
    }

    @Test
    public void returnsTheMaskOfTheNextObservation() {
        check(Task.of(PLAIN.observations(), new Discrete(80)).withMasks(), 2, 20);
    }

    @Test
    public void takesEverySpace() {
        check(Task.of(new Discrete(200), Box.unbounded(2)), 2, 20);
        check(Task.of(Bytes.of(5), PLAIN.actions()), 2, 20);
    }

    @Test
    public void keepsTheNewestTransitionsAndForgetsTheOldest() {
        Horizon horizon = new Horizon(1, DISCOUNT);
        ReplayMemory memory = open(PLAIN, horizon, 16);
        ReplayModel model = new ReplayModel(PLAIN, horizon, 0, 1);
        model.play(50, memory);
        assertThat(memory.size()).as("the size of a full memory").isEqualTo(16);
        assertThat(model.verify(memory))
                .containsExactlyElementsOf(IntStream.range(34, 50).boxed().toList());
    }

    @Test
    public void drawsWithTheGivenRandomnessAlone() {
        assertPairAgrees((original, second, model) -> model.play(40, original, second));
    }

    @Test
    public void carriesOnFromSavedState() {
        for (int steps : new int[] {1, 6, 40}) {
            assertPairAgrees((original, second, model) -> {
                model.play(steps, original);
                if (original.size() > 0) {
                    prioritize(original, 5);
                }
                Snapshot.of(original).restore(second);
                model.play(5, original, second);
            });
        }
    }

    @Test
    public void refusesAnErrorThatIsNotFinite() {
        Script script = new Script(1, 1, 8).step(0, 0);
        assumeTrue(script.memory.isPrioritized(), "the memory has no priorities");
        ReplayBatch batch = ReplayBatch.allocate(script.task, 1);
        script.memory.sample(new Rng(1), batch);
        for (float error : new float[] {Float.NaN, Float.POSITIVE_INFINITY}) {
            assertThatThrownBy(() -> script.memory.prioritize(batch, new float[] {error}), "a TD error of %s", error)
                    .isInstanceOf(RuntimeException.class);
        }
    }

    private interface Pair {
        void prepare(ReplayMemory original, ReplayMemory second, ReplayModel model);
    }

    private void assertPairAgrees(Pair pair) {
        Horizon horizon = new Horizon(3, DISCOUNT);
        ReplayMemory original = open(PAIR_TASK, horizon, 24);
        ReplayMemory second = open(PAIR_TASK, horizon, 24);
        pair.prepare(original, second, new ReplayModel(PAIR_TASK, horizon, 0.1, 2));
        assertThat(ReplayModel.draw(second, PAIR_TASK, 100, new Rng(3)))
                .as("the same draws from two memories that should be equal")
                .isEqualTo(ReplayModel.draw(original, PAIR_TASK, 100, new Rng(3)));
    }

    private static void prioritize(ReplayMemory memory, float error) {
        ReplayBatch batch = ReplayBatch.allocate(PAIR_TASK, 2);
        memory.sample(new Rng(4), batch);
        memory.prioritize(batch, new float[] {error, error / 100});
    }

    private void check(Task task, int steps, int capacity) {
        Horizon horizon = new Horizon(steps, DISCOUNT);
        ReplayMemory memory = open(task, horizon, capacity);
        ReplayModel model = new ReplayModel(task, horizon, 0.1, 1);
        for (int round = 0; round < 10; round++) {
            model.play(7, memory);
            model.verify(memory);
        }
    }

    private ReplayMemory open(Task task, Horizon horizon, int capacity) {
        opened.add(create(task, horizon, capacity));
        return opened.getLast();
    }

    /** Episodes written by hand, in which a frame is one number: the value of its state. */
    private final class Script {
        private final Task task;
        private final ReplayMemory memory;
        private final Transitions batch;

        Script(int steps, int history, int capacity) {
            task = Task.of(Box.unbounded(history), PLAIN.actions()).withHistory(history);
            memory = open(task, new Horizon(steps, DISCOUNT), capacity);
            batch = Transitions.allocate(task);
        }

        Script reset(float value) {
            Arrays.fill(batch.observations().floats(), value);
            return this;
        }

        Script step(float reward, float nextValue) {
            return step(reward, nextValue, false, false);
        }

        Script step(float reward, float nextValue, boolean terminated, boolean truncated) {
            float[] next = batch.nextObservations().floats();
            System.arraycopy(batch.observations().floats(), 1, next, 0, next.length - 1);
            next[next.length - 1] = nextValue;
            batch.rewards()[0] = reward;
            batch.terminated()[0] = terminated;
            batch.truncated()[0] = truncated;
            memory.add(batch);
            batch.actions().ints()[0]++;
            batch.observations().set(batch.nextObservations());
            return this;
        }

        /** Each distinct transition that can be drawn, oldest first. */
        List<ReplayModel.Row> rows() {
            return ReplayModel.draw(memory, task, 200, new Rng(1)).stream()
                    .distinct()
                    .sorted(Comparator.comparingInt(ReplayModel.Row::serial))
                    .toList();
        }

        List<Double> targets() {
            return rows().stream()
                    .map(row ->
                            Math.round((row.sum() + row.discount() * row.next().getLast()) * 1e4) / 1e4)
                    .toList();
        }
    }
}
