package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Verdict;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run asks of a simulator that is costly to build or to step. */
class SimulatorsTest {
    @TempDir
    Path folder;

    private final AtomicInteger built = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private final AtomicLong stepped = new AtomicLong();
    private int licences = Integer.MAX_VALUE;

    /** A random walk of 47 steps that pays for the action of its position's parity. */
    private class Simulator implements Environment<Integer, Integer>, Rendered {
        long seed;
        int steps;
        int position;

        Simulator() {
            if (open.get() == licences) {
                throw new IllegalStateException("no licence left");
            }
            built.incrementAndGet();
            mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        }

        @Override
        public Space<Integer> observationSpace() {
            return new Discrete(50);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(2);
        }

        @Override
        public Integer reset(long episodeSeed) {
            seed = episodeSeed;
            steps = 0;
            position = 0;
            return position;
        }

        @Override
        public Step<Integer> step(Integer action) {
            stepped.incrementAndGet();
            double reward = action == position % 2 ? 1 : 0;
            position = Math.floorMod(Rng.derive(seed, ++steps) + action, 50);
            return new Step<>(position, reward, steps == 47);
        }

        @Override
        public BufferedImage render() {
            return new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
        }

        @Override
        public void close() {
            open.decrementAndGet();
        }
    }

    private final class SelfSaving extends Simulator implements Stateful {
        @Override
        public void sync(State state) {
            seed = state.sync("seed", seed);
            steps = state.sync("steps", steps);
            position = state.sync("position", position);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "q-learning, 1, false",
        "dqn, 1, false",
        "reinforce, 1, false",
        "a2c, 1, true",
        "ppo, 1, false",
        "ppo, 3, false"
    })
    void evaluationBorrowsTheTrainingCopiesAndNothingChanges(String algorithm, int copies, boolean savesItself) {
        Supplier<Pipeline<Integer, Integer>> pipeline =
                () -> Pipeline.<Integer, Integer>of(algorithm, savesItself ? SelfSaving::new : Simulator::new)
                        .set("copies", copies)
                        .set("eval", Map.of("every_steps", 500, "episodes", 4, "final_episodes", 6));
        pipeline.get().set("eval.copies", copies).steps(1200).out(folder).train();
        assertThat(built).hasValue(copies);
        Result<?, ?> borrowing = pipeline.get().steps(2400).resume(folder);
        assertThat(mostOpen).hasValue(copies);
        assertThat(open).hasValue(0);
        assertThat(borrowing.totalSteps()).isEqualTo(stepped.get());
        assertThat(folder.resolve("agent.gif")).exists();

        Result<?, ?> free = pipeline.get().set("eval.copies", 10).steps(2400).train();
        assertThat(borrowing.weightsSha256()).isEqualTo(free.weightsSha256());
        assertThat(borrowing.evaluation()).isEqualTo(free.evaluation());
        assertThat(borrowing.summary().get("policy_steps"))
                .isEqualTo(free.summary().get("policy_steps"));
    }

    @Test
    void aSimulatorThatRefusesASecondCopyIsSharedWithoutBeingToldTo() {
        licences = 1;
        Notices notices = new Notices();
        assertThat(Pipeline.of("q-learning", Simulator::new)
                        .set("algorithm.gamma", 0.1)
                        .set("eval.every_steps", 10_000)
                        .steps(30_000)
                        .listener(notices)
                        .out(folder)
                        .train()
                        .meanReturn())
                .isGreaterThan(45);
        assertThat(notices.all).singleElement().asString().contains("no licence left");
    }

    @Test
    void aSimulatorThatRefusesASecondCopyPassesTheCheckWithANote() {
        licences = 1;
        Verdict verdict = Checker.check(Simulator::new);
        assertThat(verdict.faults()).isEmpty();
        assertThat(verdict.notes()).singleElement().asString().contains("copies: 1", "no licence left");
    }

    @Test
    void aSharedSimulatorThatDoesNotRepeatItselfLosesOneEpisodeAtMost() {
        Notices notices = new Notices();
        AtomicInteger calls = new AtomicInteger();
        Result<?, ?> result = new Spy()
                .on(() -> new Scripted(
                        (_, steps, _, _) -> new Step<>(new float[] {calls.incrementAndGet()}, 1, steps == 7)))
                .set("eval", Map.of("every_steps", 100, "copies", 1))
                .steps(1000)
                .listener(notices)
                .train();
        assertThat(result.progress().episodes()).isEqualTo((1000 - 100 % 7) / 7);
        assertThat(result.summary()).containsEntry("replay_steps", 100L % 7);
        assertThat(notices.all).singleElement().asString().contains("wait for an episode's end");
    }

    @Test
    void byDefaultFewAreBuiltAndEveryStepIsCounted() {
        Result<?, ?> result = Pipeline.of("ppo", Simulator::new)
                .set("copies", 8)
                .steps(30_000)
                .out(folder)
                .train();
        assertThat(built).hasValue(8 + 4);
        assertThat(open).hasValue(0);
        assertThat(result.evaluation().episodes()).isEqualTo(100);
        assertThat(result.evaluationSteps()).isEqualTo((3 * 20 + 100 + 100) * 47);
        assertThat(result.totalSteps()).isEqualTo(stepped.get()).isEqualTo(30_000 + result.evaluationSteps() + 47);
    }

    @Test
    void aRefusedRunLeavesNoneOpen() {
        assertThatThrownBy(Pipeline.of("dqn", Simulator::new).set("stepz", 1)::train)
                .isInstanceOf(InvalidInputException.class);
        assertThat(built).hasValue(1);
        assertThat(open).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"q-learning", "dqn", "pqn", "reinforce", "a2c", "ppo"})
    void anEndlessTaskIsEvaluatedInProportion(String algorithm) {
        Result<?, ?> result = Pipeline.of(algorithm, () -> new Simulator() {
                    @Override
                    public Step<Integer> step(Integer action) {
                        Step<Integer> step = super.step(action);
                        return new Step<>(step.observation(), step.reward(), false);
                    }
                })
                .steps(2000)
                .train();
        assertThat(result.evaluationSteps())
                .isEqualTo(stepped.get() - result.progress().steps())
                .isBetween(10_000L, 60_000L);
        assertThat(result.evaluation().truncated())
                .isEqualTo(result.evaluation().episodes());
    }

    @Test
    void longEpisodesAreEvaluatedLessOften() {
        Result<?, ?> result = Pipeline.of("spy", () -> Scripted.lasting(1000))
                .provider(new Spy())
                .steps(400_000)
                .train();
        assertThat(result.evaluation().episodes()).isEqualTo(100);
        assertThat(result.evaluationSteps()).isLessThan(300_000);
    }

    /** The first copy to wait is what shows that a round is slow, so one waits alone in training and one in evaluation. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 20})
    void waitsOverlapWhereverTheyFall(int waitingStep) {
        AtomicInteger waits = new AtomicInteger();
        AtomicInteger waiting = new AtomicInteger();
        AtomicInteger alone = new AtomicInteger();
        Runnable wait = () -> {
            int arrivals = waits.incrementAndGet();
            int others = waiting.getAndIncrement();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            alone.addAndGet(others == 0 && waits.get() == arrivals ? 1 : 0);
            waiting.decrementAndGet();
        };
        new Spy()
                .on(() ->
                        new Scripted((observation, steps, _, _) -> {
                            if (steps == waitingStep) {
                                wait.run();
                            }
                            return new Step<>(observation, 1, steps == 20);
                        }) {
                            @Override
                            public float[] reset(long seed) {
                                if (waitingStep == 0) {
                                    wait.run();
                                }
                                return super.reset(seed);
                            }
                        })
                .set("copies", 8)
                .set("threads", 8)
                .set("eval.final_episodes", 24)
                .steps(8 * 20 * 3)
                .train();
        assertThat(waits).hasValueGreaterThanOrEqualTo(48);
        assertThat(alone).hasValueLessThanOrEqualTo(4);
    }
}
