package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.loop.Evaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LoopTest {
    private final Spy spy = new Spy();
    private final List<Episode> episodes = new ArrayList<>();
    private final Listener recorder = new Listener() {
        @Override
        public void episode(Episode episode) {
            episodes.add(episode);
        }
    };

    @Test
    void noTransitionJoinsTwoEpisodesThoughTheArrayIsReused() {
        spy.on(() -> Scripted.lasting(2)).steps(4).train();
        assertThat(spy.seen).containsExactly("0>1", "1>2 terminated", "0>1", "1>2 terminated");
    }

    @Test
    void theStepLimitTruncatesAndKeepsTheTrueLastObservation() {
        spy.on(() -> Scripted.lasting(9))
                .set("step_limit", 2)
                .steps(3)
                .listener(recorder)
                .train();
        assertThat(spy.seen).containsExactly("0>1", "1>2 truncated", "0>1");
        assertThat(episodes).containsExactly(new Episode(2, 0, 2, 2, true));
    }

    @Test
    void aHistoryHoldsNoFrameOfAnotherEpisode() {
        spy.on(() -> Scripted.lasting(2))
                .preprocess("history", Map.of("length", 3))
                .steps(3)
                .train();
        assertThat(spy.seen).containsExactly("000>001", "001>012 terminated", "000>001");
    }

    @Test
    void livesEndLearningEpisodesButNotTheGameOrItsScore() {
        spy.on(() -> new Scripted((observation, steps, _, _) -> new Step<>(observation, 7, steps == 3, false, true)))
                .preprocess("clip-reward")
                .steps(4)
                .listener(recorder)
                .train();
        assertThat(spy.seen).containsExactly("0>1 terminated", "1>2 terminated", "2>3 terminated", "0>1 terminated");
        assertThat(episodes).containsExactly(new Episode(3, 0, 21, 3, false));
    }

    @Test
    void stepsCountOverAllCopiesUpToTheEndOfTheLastBatch() {
        assertThat(spy.on(() -> Scripted.lasting(2))
                        .set("copies", 4)
                        .steps(10)
                        .train()
                        .progress()
                        .steps())
                .isEqualTo(12);
    }

    @Test
    void evaluationDoesNotFavourShortEpisodes() {
        long first = Rng.derive(Evaluator.freshSeed(0), 0);
        Evaluation evaluation = spy.on(() -> new Scripted(
                        (observation, steps, _, seed) -> new Step<>(observation, 1, steps == (seed == first ? 10 : 1))))
                .set("eval", Map.of("final_episodes", 2, "copies", 2))
                .steps(1)
                .train()
                .evaluation();
        assertThat(evaluation).isEqualTo(new Evaluation(2, 5.5, 4.5, 5.5, 0));
    }

    @Test
    void anEpisodeThatNeverEndsIsCutAndCounted() {
        assertThat(spy.on(() -> Scripted.lasting(-1))
                        .set("eval.final_episodes", 2)
                        .steps(1)
                        .train()
                        .evaluation())
                .isEqualTo(new Evaluation(2, 100_000, 0, 100_000, 2));
    }

    @Test
    void masksBindEvaluationAndItsExploration() {
        final class SecondOnly extends Scripted implements Masked {
            SecondOnly() {
                super((observation, steps, action, _) -> new Step<>(observation, action, steps == 5));
            }

            @Override
            public boolean isLegal(int action) {
                return action == 1;
            }
        }
        Result<float[], Integer> result =
                spy.on(SecondOnly::new).set("eval.epsilon", 0.5).steps(1).train();
        assertThat(result.meanReturn()).isEqualTo(5);
        assertThat(result.policy().act(new float[1], action -> action == 1)).isEqualTo(1);
        assertThatThrownBy(() -> result.policy().act(new float[1])).hasMessageContaining("say which actions are legal");
    }

    @Test
    void theResultIsMeasuredOnEpisodesThatNeitherTrainedNorPickedThePolicy() {
        List<Long> seeds = new ArrayList<>();
        Result<float[], Integer> result = spy.on(() -> new Scripted(
                        (observation, _, _, seed) -> new Step<>(observation, seeds.add(seed) ? 1 : 0, true)))
                .set("threads", 1)
                .set("pass_mark", 1)
                .set("eval", Map.of("every_steps", 50, "episodes", 7, "final_episodes", 30))
                .set("eval.baselines", false)
                .train();
        assertThat(result.progress().steps()).isEqualTo(50);
        assertThat(seeds).hasSize(50 + 7 + 30 + 30).doesNotHaveDuplicates();
    }

    @Test
    void slowCopiesShareTheThreadsAndGiveTheSameWeights() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Supplier<Environment<float[], Integer>> slow = () -> new Scripted((observation, steps, action, seed) -> {
            threads.add(Thread.currentThread());
            LockSupport.parkNanos(100_000);
            return new Step<>(observation, action, steps > (seed & 7));
        });
        IntFunction<String> hash = count -> Pipeline.of("dqn", slow)
                .preprocess("normalize")
                .set("copies", 4)
                .set("threads", count)
                .set("algorithm.warmup_steps", 50)
                .set("eval.final_episodes", 1)
                .steps(300)
                .train()
                .weightsSha256();
        String alone = hash.apply(1);
        assertThat(threads).hasSize(1);
        assertThat(hash.apply(3)).isEqualTo(alone);
        assertThat(threads).hasSizeGreaterThan(1);
    }

    @Test
    void aFailingStepNamesThePluginTheEpisodeAndTheStep() {
        AtomicInteger calls = new AtomicInteger();
        assertThatThrownBy(spy.on(() -> new Scripted((observation, steps, _, _) ->
                        new Step<>(observation, 1 / (8 - calls.incrementAndGet()), steps == 3)))::train)
                .isInstanceOf(BellmanException.class)
                .hasMessageContainingAll(
                        "environment 'own-environment'", "at step 2 of episode 3", "/ by zero", "LoopTest.java");
    }

    @Test
    void aRewardOrObservationThatIsNotFiniteStopsTheRun() {
        assertThatThrownBy(
                        spy.on(() -> new Scripted((observation, _, _, _) -> new Step<>(observation, Double.NaN, false)))
                                ::train)
                .hasMessageEndingWith("the reward is NaN");
        assertThatThrownBy(
                        spy.on(() -> new Scripted((_, _, _, _) -> new Step<>(new float[] {Float.NaN}, 0, false)))
                                ::train)
                .hasMessageContaining("element 0 is NaN");
    }

    @Test
    void oneObjectCannotBeSeveralCopies() {
        Scripted shared = Scripted.lasting(2);
        assertThatThrownBy(spy.on(() -> shared).set("copies", 2).steps(5)::train)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("same object");
    }
}
