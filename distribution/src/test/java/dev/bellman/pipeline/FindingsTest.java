package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Difference;
import dev.bellman.core.event.Finding;
import dev.bellman.store.Json;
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
        return new Spy()
                .on(() -> new Scripted(
                        (seen, steps, action, _) -> new Step<>(seen, reward.applyAsDouble(action), steps == 10)))
                .steps(500)
                .train();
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
        assertThat(detail(paying(action -> action), "no_better_than_random"))
                .startsWith("On the same 100 episodes it scores 0, and random play ");
        assertThat(ids(paying(action -> -action))).doesNotContain("no_better_than_random");
    }

    @Test
    void behindARule() {
        assertThat(detail(new Spy().on(Orders::new).steps(10).train(), "behind_a_rule"))
                .contains("'expert'");
        assertThat(ids(new Spy()
                        .on(() -> Scripted.lasting(3))
                        .baseline("as good", _ -> 1)
                        .steps(10)
                        .train()))
                .doesNotContain("behind_a_rule");
    }

    @Test
    void oneActionAlways() {
        assertThat(detail(paying(_ -> 1), "one_action")).startsWith("It took action 0 in all 1,000 steps.");
        assertThat(ids(new Spy()
                        .on(Orders::new)
                        .set("eval.epsilon", 0.1)
                        .steps(10)
                        .train()))
                .doesNotContain("one_action");
    }

    @Test
    void aRewardThatNeverVaries() {
        assertThat(detail(paying(_ -> 0.5), "constant_reward")).startsWith("All 50 training episodes returned 5,");
        // It pays 1 for every step, but its episodes differ in length.
        assertThat(ids(new Spy()
                        .on(() -> new Scripted((seen, steps, _, seed) -> new Step<>(seen, 1, steps > (seed & 7))))
                        .steps(500)
                        .train()))
                .doesNotContain("constant_reward");
        assertThat(ids(paying(action -> -action))).doesNotContain("constant_reward");
    }

    @Test
    void anInputThatNeverVaries() {
        Function<IntUnaryOperator, Result<?, ?>> showing = second -> new Spy()
                .on(() ->
                        new Scripted((seen, steps, action, _) ->
                                new Step<>(new float[] {seen[0], second.applyAsInt(action)}, 1, steps == 10)) {
                            @Override
                            public Space<float[]> observationSpace() {
                                return Box.unbounded(2);
                            }

                            @Override
                            public float[] reset(long seed) {
                                return new float[] {super.reset(seed)[0], 7};
                            }
                        })
                .steps(10)
                .train();

        assertThat(detail(showing.apply(_ -> 7), "constant_input")).contains("had input 1 = 7.");
        // Only random play makes it vary.
        assertThat(ids(showing.apply(action -> 7 + action))).doesNotContain("constant_input");
    }

    public enum Zone {
        NORTH,
        SOUTH
    }

    public record Van(int seats, Zone zone) {}

    public record Depot(@Size(2) float[] due, @Size(max = 5) List<Van> vans) {}

    public record Send(@Pick("vans") int van, Zone to) {}

    @Test
    void aRecordsConstantFieldsAreNamedAndItsActionsCounted() {
        Supplier<Environment<Depot, Send>> depot = () -> new Environment<>() {
            @Override
            public Space<Depot> observationSpace() {
                return Space.of(Depot.class);
            }

            @Override
            public ActionSpace<Send> actionSpace() {
                return ActionSpace.of(Send.class);
            }

            @Override
            public Depot reset(long seed) {
                return new Depot(
                        new float[] {(float) (seed & 3), 0}, List.of(new Van(4, Zone.SOUTH), new Van(7, Zone.SOUTH)));
            }

            @Override
            public Step<Depot> step(Send send) {
                return new Step<>(reset(0), send.to() == Zone.SOUTH ? send.van() : -1, true);
            }
        };

        Result<Depot, Send> result = Pipeline.of("ppo", depot)
                .baseline("largest", seen -> new Send(seen.vans().size() - 1, Zone.SOUTH))
                .set("threads", 1)
                .steps(2000)
                .train();

        assertThat(detail(result, "constant_input")).contains("had vans.zone = SOUTH.");
        assertThat(detail(result, "one_action")).contains("took van = 1, to = SOUTH in");
        assertThat(result.baseline("largest").gain()).isEqualTo(new Difference(0, 0, 0));
        assertThat(Json.tree(result.summary()).at("/actions/1/counts")).hasToString("[0,100]");
    }

    @Test
    void stepsTooLarge() {
        Supplier<Pipeline<?, ?>> cartPole = () -> Pipeline.of("ppo", "cartpole")
                .set("threads", 1)
                .set("eval.final_episodes", 10)
                .steps(4000);

        assertThat(detail(
                        cartPole.get()
                                .set("algorithm.optimizer.learning_rate", 0.3)
                                .train(),
                        "steps_too_large"))
                .contains("Lower the learning rate");
        assertThat(ids(cartPole.get().train())).doesNotContain("steps_too_large");
    }

    @Test
    void stillImproving() {
        LongFunction<Result<?, ?>> risingUntil = last -> {
            AtomicLong calls = new AtomicLong();
            return new Spy()
                    .on(() -> new Scripted((seen, _, _, seed) -> new Step<>(
                            seen, Math.min(last, calls.incrementAndGet()) + 100 * new Rng(seed).nextGaussian(), true)))
                    .steps(1000)
                    .train();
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
        assertThat(resumed.findings())
                .isEqualTo(pipeline.get().steps(300).train().findings());
    }
}
