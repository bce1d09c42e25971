package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each finding, on a run that has it and on a similar one that must not. */
class FindingsTest {
    @TempDir
    Path folder;

    private static List<String> ids(Result<?, ?> result) {
        return result.findings().stream().map(Finding::id).toList();
    }

    private static String detail(Result<?, ?> result, String id) {
        assertThat(ids(result)).contains(id);
        return result.findings().get(ids(result).indexOf(id)).detail();
    }

    /** Always takes action 0, for episodes of ten steps. */
    private static Result<?, ?> paying(IntToDoubleFunction reward) {
        return new Spy().on(() -> new Scripted((seen, steps, action, _) -> new Step<>(seen, reward.applyAsDouble(action), steps == 10))).steps(500).train();
    }

    private static Pipeline<float[], Integer> ppo(long steps) {
        return Pipeline.of("ppo", Orders::new).set("threads", 1).steps(steps);
    }

    @Test
    void aPolicyThatHasLearnedItsTaskHasNone() {
        assertThat(ppo(20_000).train().findings()).isEmpty();
    }

    @Test
    void noBetterThanRandom() {
        assertThat(detail(paying(action -> action), "no_better_than_random")).startsWith("On the same 100 episodes it scores 0, and random play ");
        assertThat(ids(paying(action -> -action))).doesNotContain("no_better_than_random");
    }

    @Test
    void behindARule() {
        assertThat(detail(new Spy().on(Orders::new).steps(10).train(), "behind_a_rule")).contains("'expert'");
        assertThat(ids(new Spy().on(() -> Scripted.lasting(3)).baseline("as good", _ -> 1).steps(10).train())).doesNotContain("behind_a_rule");
    }

    @Test
    void oneActionAlways() {
        assertThat(detail(paying(_ -> 1), "one_action")).startsWith("It took action 0 in all 1,000 steps.");
        assertThat(ids(new Spy().on(Orders::new).set("eval.epsilon", 0.1).steps(10).train())).doesNotContain("one_action");
    }

    @Test
    void aRewardThatNeverVaries() {
        assertThat(detail(paying(_ -> 0.5), "constant_reward")).startsWith("All 50 training episodes returned 5,");
        // It pays 1 for every step, but its episodes differ in length.
        assertThat(ids(new Spy().on(() -> new Scripted((seen, steps, _, seed) -> new Step<>(seen, 1, steps > (seed & 7)))).steps(500).train())).doesNotContain("constant_reward");
        assertThat(ids(paying(action -> -action))).doesNotContain("constant_reward");
    }

    @Test
    void anInputThatNeverVaries() {
        Function<IntUnaryOperator, Result<?, ?>> showing = second -> new Spy().on(() -> new Scripted((seen, steps, action, _) -> new Step<>(new float[] {seen[0], second.applyAsInt(action)}, 1, steps == 10)) {
            @Override
            public Space<float[]> observationSpace() {
                return Box.unbounded(2);
            }

            @Override
            public float[] reset(long seed) {
                return new float[] {super.reset(seed)[0], 7};
            }
        }).steps(10).train();

        assertThat(detail(showing.apply(_ -> 7), "constant_input")).contains("had input 1 = 7.");
        // Only random play makes it vary.
        assertThat(ids(showing.apply(action -> 7 + action))).doesNotContain("constant_input");
    }

    @Test
    void stepsTooLarge() {
        Supplier<Pipeline<?, ?>> cartPole = () -> Pipeline.of("ppo", "cartpole").set("threads", 1).set("eval.final_episodes", 10).steps(4000);

        assertThat(detail(cartPole.get().set("algorithm.optimizer.learning_rate", 0.3).train(), "steps_too_large")).contains("Lower the learning rate");
        assertThat(ids(cartPole.get().train())).doesNotContain("steps_too_large");
    }

    @Test
    void stillImproving() {
        LongFunction<Result<?, ?>> risingUntil = last -> {
            AtomicLong calls = new AtomicLong();
            return new Spy().on(() -> new Scripted((seen, _, _, seed) -> new Step<>(seen, Math.min(last, calls.incrementAndGet()) + 100 * new Rng(seed).nextGaussian(), true))).steps(1000).train();
        };

        assertThat(detail(risingUntil.apply(1000), "still_improving")).contains("Resume it with more steps");
        assertThat(ids(risingUntil.apply(500))).doesNotContain("still_improving");
    }

    @Test
    void aResumedRunHasThoseOfAnUnbrokenOne() {
        Supplier<Pipeline<float[], Integer>> pipeline = () -> new Spy().on(() -> Scripted.lasting(5));
        pipeline.get().steps(200).out(folder).train();

        Result<?, ?> resumed = pipeline.get().steps(300).resume(folder);

        assertThat(detail(resumed, "constant_reward")).startsWith("All 60 ");
        assertThat(resumed.findings()).isEqualTo(pipeline.get().steps(300).train().findings());
    }
}
