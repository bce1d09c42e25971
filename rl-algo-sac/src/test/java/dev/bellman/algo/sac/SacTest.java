package dev.bellman.algo.sac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.backend.cpu.CpuBackendProvider;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.event.Listener;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SacTest {
    private static final String SMALL = "{batch_size: 32, warmup_steps: 100, network.hidden: [32]}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, 0, uniform", "1e6, 0, uniform", "1e-6, 0, uniform", "1, 1000, uniform", "1, 0, prioritized"})
    void findsTheBestActionWhateverTheRewardsScale(double scale, double level, String memory) throws IOException {
        Policy<float[], float[]> policy = small(() -> new Aim(scale, level))
                .set("memory.id", memory)
                .steps(2500)
                .train()
                .policy();

        assertThat(policy.act(new float[] {-1})[0]).isCloseTo(150, within(15f));
        assertThat(policy.act(new float[] {1})[0]).isCloseTo(250, within(15f));
    }

    @ParameterizedTest
    @ValueSource(doubles = {-2, 0})
    void theTemperatureBringsTheEntropyToItsTarget(double target) {
        assertThat(metricsAfter(3000, "target_entropy: " + target + ", temperature_rate: 0.01")
                        .get("train/entropy"))
                .isCloseTo(target, within(0.4));
    }

    @Test
    void aRateOfZeroHoldsTheTemperature() {
        assertThat(metricsAfter(300, "temperature: 0.25, temperature_rate: 0").get("train/temperature"))
                .isCloseTo(0.25, within(1e-6));
    }

    @Test
    void droqIsAPresetOnAnyEnvironmentUnderTheUsersOwnValues() throws IOException {
        Result<?, ?> result = small(() -> new Aim(1, 0))
                .set("preset", "droq")
                .set("algorithm.critic_dropout", 0.5)
                .steps(110)
                .out(folder.resolve("run"))
                .train();

        assertThat(result.progress().updates()).isEqualTo(200);
        assertThat(folder.resolve("run/config.yaml"))
                .content()
                .contains("critic_layer_norm: true", "critic_dropout: 0.5");
        assertThatThrownBy(() -> small(() -> new Aim(1, 0)).set("preset", "drq").train())
                .hasMessageContaining("The presets are: default, droq");
    }

    @Test
    void aSessionTakesThatPresetToo() {
        Path out = folder.resolve("session");
        Aim aim = new Aim(1, 0);
        Pipeline.of("sac")
                .set("preset", "droq")
                .out(out)
                .session(aim.observationSpace(), aim.actionSpace())
                .close();

        assertThat(out.resolve("config.yaml")).content().contains("updates_per_round: 20");
    }

    @Test
    void refusesActionsThatItCannotSquash() {
        assertThat(new SacProvider().misfit(Task.of(Box.unbounded(1), new Discrete(2))))
                .hasValue("it needs continuous actions");
        assertThat(new SacProvider().misfit(Task.of(Box.unbounded(1), Box.of(0, Float.MAX_VALUE, 1))))
                .hasValue("it needs two bounds on every action");
    }

    @Test
    void aShortRunShortensTheWarmUpOrSaysThatItLearnsNothing() {
        List<String> notices = new ArrayList<>();
        Pipeline<float[], float[]> pipeline = Pipeline.of("sac", () -> new Aim(1, 0))
                .steps(200)
                .listener(new Listener() {
                    @Override
                    public void notice(String text) {
                        notices.add(text);
                    }
                });

        assertThat(pipeline.train().progress().updates()).isEqualTo(180);
        assertThat(notices).noneMatch(text -> text.contains("learns nothing"));
        assertThat(pipeline.set("algorithm.warmup_steps", 200)
                        .train()
                        .progress()
                        .updates())
                .isZero();
        assertThat(notices)
                .anyMatch(text -> text.contains("algorithm.warmup_steps 200") && text.contains("learns nothing"));
    }

    private Pipeline<float[], float[]> small(Supplier<Aim> environment) throws IOException {
        return Pipeline.of("sac", environment)
                .config(Files.writeString(folder.resolve("small.yaml"), "algorithm: " + SMALL))
                .set("threads", 1)
                .set("eval.every_steps", 0);
    }

    private static Map<String, Double> metricsAfter(int steps, String yaml) {
        Aim aim = new Aim(1, 0);
        Task task = Task.of(aim.observationSpace(), aim.actionSpace());
        Algorithm sac = new SacProvider()
                .create(
                        Settings.of(SacSettings.class, "{warmup_steps: 100, network.hidden: [16], " + yaml + "}"),
                        task);
        try (TestResources resources =
                new TestResources(task, new CpuBackendProvider().create(new NoSettings(), 1), 1)) {
            Agent agent = (Agent) sac.learner(resources);
            Transitions step = Transitions.allocate(task);
            step.terminated()[0] = true;
            for (int i = 0; i < steps; i++) {
                step.observations().floats()[0] = aim.reset(i)[0];
                agent.act(step.observations(), null, step.actions());
                agent.learn();
                step.rewards()[0] = (float) aim.step(step.actions().floats()).reward();
                agent.observe(step);
            }
            return agent.metrics();
        }
    }

    /** One step, whose best action from 100 to 300 is 200 plus 50 times the observation. */
    private static final class Aim implements Environment<float[], float[]> {
        private final double scale;
        private final double level;
        private float side;

        Aim(double scale, double level) {
            this.scale = scale;
            this.level = level;
        }

        @Override
        public Space<float[]> observationSpace() {
            return Box.of(-1, 1, 1);
        }

        @Override
        public ActionSpace<float[]> actionSpace() {
            return Box.of(100, 300, 1);
        }

        @Override
        public float[] reset(long seed) {
            side = new Rng(seed).nextBoolean() ? 1 : -1;
            return new float[] {side};
        }

        @Override
        public Step<float[]> step(float[] action) {
            return new Step<>(new float[] {side}, level - scale * Math.abs(action[0] - 200 - 50 * side) / 100, true);
        }
    }
}
