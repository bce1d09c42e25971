package dev.bellman.pipeline;

import static dev.bellman.pipeline.Logs.episodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.env.Step;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.store.log.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest {
    private static final String OFTEN = "eval: {every_steps: 300, episodes: 2, final_episodes: 2}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{env: cartpole, algorithm: {id: dqn, warmup_steps: 100}, copies: 3, memory: {id: prioritized, capacity_steps: 300}}",
                "{env: cartpole, algorithm: {id: dqn, warmup_steps: 100}, preprocessors: [normalize, {id: history, length: 3}]}",
                "{env: frozenlake, algorithm: {id: dqn, replay: false, return_steps: 1}, preprocessors: [one-hot]}",
                "{env: cartpole, algorithm: {id: dqn, warmup_steps: 100, quantiles: 8}, memory.id: prioritized}",
                "{env: cartpole, algorithm: {id: pqn, rollout_steps: 12}}",
                "{env: cartpole, algorithm: {id: pqn, rollout_steps: 12, network.recurrent: gru}}",
                "{env: cartpole, algorithm: {id: reinforce, network.recurrent: gru}, copies: 2}",
                "{env: pendulum, algorithm: {id: ppo, rollout_steps: 30, shared_trunk: false, network.recurrent: gru}, copies: 2}",
                "{env: frozenlake, algorithm: q-learning}",
                "{env: cartpole, algorithm: reinforce}",
                "{env: cartpole, algorithm: a2c}",
                "{env: pendulum, algorithm: {id: sac, warmup_steps: 100, batch_size: 16}, copies: 3, memory: {id: prioritized, capacity_steps: 300}}",
                "{env: pendulum, preset: droq, algorithm: {id: sac, warmup_steps: 100, batch_size: 16, updates_per_round: 3}}",
                "{env: pendulum, algorithm: {id: ppo, rollout_steps: 64}, copies: 2}",
            })
    void aRunStoppedAnywhereEndsAsAnUnbrokenOne(String settings) throws IOException {
        Path config = Files.writeString(folder.resolve("settings.yaml"), settings);
        Path often = Files.writeString(folder.resolve("often.yaml"), OFTEN);
        Result<?, ?> whole = Pipeline.create()
                .config(config)
                .config(often)
                .steps(1000)
                .out(folder.resolve("whole"))
                .train();
        Path broken = folder.resolve("broken");
        Result<?, ?> resumed = Pipeline.create()
                .config(config)
                .config(often)
                .steps(1)
                .out(broken)
                .train();
        for (int steps : new int[] {137, 300, 555, 801, 1000}) {
            resumed = Pipeline.create().steps(steps).resume(broken);
        }
        assertThat(whole.progress().updates()).isPositive();
        assertThat(resumed.weightsSha256()).isEqualTo(whole.weightsSha256());
        assertThat(resumed.evaluation()).isEqualTo(whole.evaluation());
        assertThat(episodes(broken)).isNotEmpty().isEqualTo(episodes(folder.resolve("whole")));
        assertThat(broken.resolve("config.yaml")).hasSameTextualContentAs(folder.resolve("whole/config.yaml"));
    }

    @Test
    void anInterruptedRunCarriesOn() {
        AtomicInteger asked = new AtomicInteger();
        Supplier<Pipeline<?, ?>> pipeline =
                () -> Pipeline.of("q-learning", "frozenlake").steps(20_000).set("eval.every_steps", 5000);
        assertThatThrownBy(pipeline.get().out(folder).interruptWhen(() -> asked.incrementAndGet() > 3)::train)
                .isInstanceOf(RunInterruptedException.class);
        assertThat(folder.resolve("summary.json")).doesNotExist();
        assertThat(Policy.load(folder, Integer.class, Integer.class).act(0)).isBetween(0, 3);
        assertThat(Pipeline.create().resume(folder).weightsSha256())
                .isEqualTo(pipeline.get().train().weightsSha256());
    }

    @Test
    void aResumedRunEvaluatesAsItsNewSettingsSayAndKeepsItsClock() {
        lasting().steps(100).set("eval.every_steps", 0).out(folder).train();
        lasting().steps(300).set("eval.every_steps", 100).resume(folder);
        lasting().steps(500).set("eval.every_steps", 0).resume(folder);
        List<Long> evaluated = new ArrayList<>();
        List<Double> times = new ArrayList<>();
        Metrics.read(folder, (step, seconds, tag, _) -> {
            times.add(seconds);
            if (tag.equals("eval/mean_reward")) {
                evaluated.add(step);
            }
        });
        assertThat(evaluated).containsExactly(200L, 300L);
        assertThat(times).isSorted();
    }

    @Test
    void aRunThatPassedCarriesOnToAHigherMark() {
        lasting()
                .set("pass_mark", 5)
                .set("budget_steps", 300)
                .set("eval.every_steps", 100)
                .out(folder)
                .train();
        assertThat(lasting().resume(folder).progress().steps()).isEqualTo(100);
        assertThat(lasting().set("pass_mark", 6).resume(folder).progress().steps())
                .isEqualTo(300);
    }

    @Test
    void aPlannerResumesToTheSamePlan() {
        String planned =
                Pipeline.of("value-iteration", "frozenlake").out(folder).train().weightsSha256();
        assertThat(Pipeline.create().resume(folder).weightsSha256()).isEqualTo(planned);
    }

    @Test
    void afterFallingBackNoEpisodeIsLoggedTwice() throws IOException {
        Pipeline.of("q-learning", "frozenlake").steps(1000).out(folder).train();
        String hash = Pipeline.create().steps(2000).resume(folder).weightsSha256();
        List<String> episodes = episodes(folder);
        Files.writeString(folder.resolve("checkpoints/000002-step-2000.arrow"), "junk", StandardOpenOption.APPEND);
        assertThat(Pipeline.create().resume(folder).weightsSha256()).isEqualTo(hash);
        assertThat(episodes(folder)).isEqualTo(episodes);
    }

    @Test
    void aRefusedResumeChangesNothing() throws IOException {
        Pipeline.of("dqn", "cartpole").steps(200).out(folder).train();
        String config = Files.readString(folder.resolve("config.yaml"));
        List<String> episodes = episodes(folder);
        assertThatThrownBy(() -> Pipeline.create().steps(100).resume(folder))
                .hasMessageContaining("has taken 200 steps already");
        assertThatThrownBy(() -> Pipeline.create()
                        .set("algorithm.network.hidden", List.of(5, 5))
                        .resume(folder))
                .hasMessageContaining("does not fit these settings");
        assertThat(folder.resolve("config.yaml")).hasContent(config);
        assertThat(folder.resolve("summary.json")).exists();
        assertThat(episodes(folder)).isEqualTo(episodes);
    }

    @Test
    void anEnvironmentThatDoesNotRepeatItselfStartsAfreshAndSaysSo() {
        AtomicInteger calls = new AtomicInteger();
        List<String> notices = new ArrayList<>();
        Spy spy = new Spy();
        Supplier<Pipeline<float[], Integer>> pipeline = () -> spy.on(() ->
                new Scripted((_, steps, _, _) -> new Step<>(new float[] {calls.incrementAndGet()}, 1, steps == 5)));
        pipeline.get().steps(2).out(folder).train();
        pipeline.get()
                .steps(3)
                .listener(new Listener() {
                    @Override
                    public void notice(String message) {
                        notices.add(message);
                    }
                })
                .resume(folder);
        assertThat(notices).singleElement().asString().contains("did not repeat its episode");
        assertThat(spy.seen.getLast()).startsWith("0>");
    }

    @Test
    void aDivergedRunKeepsItsLastGoodPolicy() {
        Pipeline<?, ?> pipeline = Pipeline.of("dqn", "cartpole")
                .out(folder)
                .steps(20_000)
                .set("eval.every_steps", 100)
                .set("algorithm.warmup_steps", 250)
                .set("algorithm.optimizer", Map.of("method", "sgd", "learning_rate", 1e30));
        assertThatThrownBy(pipeline::train)
                .isInstanceOf(DivergenceException.class)
                .hasMessageContainingAll("Learning diverged", "The last good policy");
        assertThat(Policy.load(folder, float[].class, Integer.class).act(new float[4]))
                .isBetween(0, 1);
    }

    private static Pipeline<float[], Integer> lasting() {
        return Pipeline.of("spy", () -> Scripted.lasting(5)).provider(new Spy());
    }
}
