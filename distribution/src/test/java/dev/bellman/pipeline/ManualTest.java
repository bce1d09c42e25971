package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.Session;
import dev.bellman.nn.Layers;
import dev.bellman.pipeline.Workshop.Next;
import dev.bellman.pipeline.Workshop.Queue;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/pipelines.md. */
class ManualTest {
    /** A room that cools by a degree each step unless the heater is on. */
    static final class Thermostat implements Environment<float[], Integer> {
        private float degrees;

        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(1);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(2);
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(50);
        }

        @Override
        public float[] reset(long seed) {
            degrees = 10 + new Rng(seed).nextInt(20);
            return new float[] {degrees};
        }

        @Override
        public Step<float[]> step(Integer heat) {
            degrees += heat == 1 ? 1 : -1;
            return new Step<>(new float[] {degrees}, -Math.abs(degrees - 20), false);
        }
    }

    @TempDir
    Path folder;

    @Test
    void trainAndDeploy() {
        Path run = folder.resolve("thermostat");
        Result<float[], Integer> result = Pipeline.of("ppo", Thermostat::new)
                .steps(20_000)
                .seed(1)
                .out(run)
                .train();
        int heat = result.policy().act(new float[] {15});

        assertThat(heat).isEqualTo(1);

        Policy<float[], Integer> policy = Policy.load(run, float[].class, Integer.class);
        int action = policy.act(new float[] {25});

        assertThat(action).isZero();
    }

    @Test
    void beatARule() {
        Path run = folder.resolve("workshop");
        Queue queue = new Workshop().reset(0);
        Result<Queue, Next> result = Pipeline.of("ppo", Workshop::new)
                .baseline("rule", Workshop::mostUrgent)
                .steps(200_000)
                .out(run)
                .train();
        double gain = result.baseline("rule").gain().mean();
        Next next = result.policy().act(queue);

        assertThat(gain).isPositive();

        Policy<Queue, Next> policy = Policy.load(run, Queue.class, Next.class);
        assertThat(policy.act(queue)).isEqualTo(next);
    }

    @Test
    void compose() {
        Result<float[], Integer> result = Pipeline.of("dqn", Thermostat::new)
                .preprocess("history", Map.of("length", 2))
                .network((parameters, observations) ->
                        Layers.uniform().dense(parameters.child("hidden"), observations, 32, Activation.TANH))
                .set("memory.id", "prioritized")
                .set("algorithm.gamma", 0.9)
                .steps(3000)
                .onProgress(progress -> System.out.println(progress.steps() + " steps"))
                .stopWhen(progress -> progress.seconds() > 600)
                .train();

        assertThat(result.progress().steps()).isEqualTo(3000);
    }

    @Test
    void ownTheLoop() {
        Thermostat room = new Thermostat();
        try (Session<float[], Integer> session = Pipeline.of("dqn").session(Box.unbounded(1), new Discrete(2))) {
            for (int day = 0; day < 100; day++) {
                session.start(room.reset(day));
                for (int hour = 1; hour <= 24; hour++) {
                    Step<float[]> step = room.step(session.act());
                    session.observe(new Step<>(step.observation(), step.reward(), false, hour == 24));
                }
            }
            session.policy().save(folder.resolve("thermostat.arrow"));
        }

        assertThat(Policy.load(folder.resolve("thermostat.arrow"), float[].class, Integer.class)
                        .act(new float[] {5}))
                .isEqualTo(1);
    }
}
