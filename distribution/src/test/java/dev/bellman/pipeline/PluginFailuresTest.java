package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.State;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Step;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginFailuresTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"3, at step 3 of episode 1", "12, at step 2 of evaluation episode 1"})
    void anErrorNamesThePluginTheStepAndTheCause(int failingCall, String when) {
        Map<String, Runnable> faults =
                Map.of("StackOverflowError", PluginFailuresTest::recurse, "AssertionError: stock is negative", () -> {
                    throw new AssertionError("stock is negative");
                });
        faults.forEach((cause, fault) -> {
            AtomicInteger calls = new AtomicInteger();
            Path run = folder.resolve(cause.substring(0, 5));
            assertThatThrownBy(new Spy()
                            .on(() -> new Scripted((observation, steps, _, _) -> {
                                if (calls.incrementAndGet() == failingCall) {
                                    fault.run();
                                }
                                return new Step<>(observation, 1, steps == 5);
                            }))
                            .steps(10)
                            .out(run)::train)
                    .isExactlyInstanceOf(BellmanException.class)
                    .hasMessageContainingAll("environment 'own-environment'", when, cause, "PluginFailuresTest.java");
            assertThat(run.resolve("policy.arrow")).exists();
        });
    }

    @ParameterizedTest
    @CsvSource({"NaN, history", "NaN, clip-reward", "Infinity, normalize"})
    void anObservationThatIsNotFiniteIsTheEnvironmentsFault(float value, String preprocessor) {
        assertThatThrownBy(new Spy()
                        .on(() -> new Scripted(
                                (_, steps, _, _) -> new Step<>(new float[] {steps == 2 ? value : 0}, 0, false)))
                        .preprocess(preprocessor)::train)
                .hasMessageContainingAll("environment 'own-environment'", "at step 2 of episode 1")
                .hasMessageEndingWith("the observation is not valid: element 0 is " + value);
    }

    @Test
    void aCloseThatThrowsLosesNoResult() {
        Notices notices = new Notices();
        Result<?, ?> result = Pipeline.of(
                        "dqn",
                        () -> new Scripted((observation, steps, _, _) -> new Step<>(observation, 1, steps == 5)) {
                            @Override
                            public void close() {
                                throw new AssertionError("still busy");
                            }
                        })
                .memory((_, _) -> new BrokenMemory())
                .set("algorithm.train_every_steps", 1)
                .steps(2)
                .listener(notices)
                .out(folder)
                .train();
        assertThat(result.meanReturn()).isEqualTo(5);
        assertThat(folder.resolve("summary.json")).exists();
        assertThat(notices.all)
                .satisfiesExactly(
                        memory -> assertThat(memory).contains("memory 'own-memory'", "to close", "locked"),
                        environment -> assertThat(environment)
                                .contains("environment 'own-environment'", "to close", "still busy"));
    }

    @Test
    void aMemorysFailureIsNotTheAlgorithms() {
        assertThatThrownBy(Pipeline.of("dqn", () -> Scripted.lasting(5)).memory((_, _) -> new BrokenMemory())::train)
                .hasMessageContainingAll("memory 'own-memory'", "at step 3", "AssertionError: full");
    }

    @SuppressWarnings("InfiniteRecursion") // That is the fault.
    private static void recurse() {
        recurse();
    }

    private static final class BrokenMemory implements ReplayMemory {
        private int size;

        @Override
        public void add(Transitions batch, int copy) {
            if (++size == 3) {
                throw new AssertionError("full");
            }
        }

        @Override
        public long size() {
            return 0;
        }

        @Override
        public void sample(RandomGenerator random, ReplayBatch batch) {}

        @Override
        public void sync(State state) {}

        @Override
        public void close() {
            throw new IllegalStateException("locked");
        }
    }
}
