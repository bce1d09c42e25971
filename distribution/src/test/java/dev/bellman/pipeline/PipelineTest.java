package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.Step;
import dev.bellman.api.graph.Network;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Actor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.Session;
import dev.bellman.core.memory.UniformMemoryProvider;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineTest {
    @TempDir
    Path folder;

    /** Pays for action 1 at odd steps and action 0 at even ones. */
    private static Scripted alternating() {
        return new Scripted(
                (observation, steps, action, _) -> new Step<>(observation, action == steps % 2 ? 1 : 0, steps == 2));
    }

    @Test
    void anEnvironmentOfOnesOwnNeedsNoProvider() {
        Result<float[], Integer> result = Pipeline.of("ppo", PipelineTest::alternating)
                .steps(5000)
                .out(folder)
                .train();
        assertThat(result.meanReturn()).isEqualTo(2);
        Policy<float[], Integer> loaded = Policy.load(folder, float[].class, Integer.class);
        assertThat(List.of(loaded.act(new float[] {0}), loaded.act(new float[] {1})))
                .containsExactly(1, 0);
        assertThatThrownBy(() -> Policy.load(folder, Integer.class, Integer.class))
                .hasMessageContaining("takes float[] and gives Integer");
    }

    @Test
    void aSimulatorThatOwnsItsLoopLearnsExactlyWhatTheRunWould() {
        Supplier<Pipeline<float[], Integer>> pipeline = () -> Pipeline.of("dqn", PipelineTest::alternating)
                .set("algorithm.warmup_steps", 100)
                .set("copies", 1)
                .set("eval.every_steps", 0);
        Scripted simulator = alternating();
        try (Session<float[], Integer> session =
                pipeline.get().session(simulator.observationSpace(), simulator.actionSpace())) {
            assertThatThrownBy(session::act).hasMessageContaining("start one first");
            for (int episode = 0; episode < 200; episode++) {
                session.start(simulator.reset(episode));
                session.observe(simulator.step(session.act()));
                session.observe(simulator.step(session.act()));
            }
            assertThatThrownBy(session::act).isInstanceOf(IllegalStateException.class);
            session.policy().save(folder.resolve("session.arrow"));
        }
        pipeline.get().steps(400).train().policy().save(folder.resolve("run.arrow"));
        assertThat(weights("session.arrow")).isEqualTo(weights("run.arrow"));
    }

    @Test
    void ownNetworkMemoryAndModuleAreUsed() {
        List<String> used = new ArrayList<>();
        Network network = (parameters, observations) -> observations
                .matMul(parameters.get("own", Shape.of(1, 3), (shape, _) -> Tensor.ofFloats(shape, 1, 2, 3)))
                .tanh();
        NetworkBackend backend = new ReferenceBackend();
        Pipeline.of("dqn", PipelineTest::alternating)
                .steps(10)
                .out(folder)
                .network(network)
                .memory((task, horizon) -> {
                    used.add("memory");
                    return new UniformMemoryProvider()
                            .create(Settings.defaults(UniformMemoryProvider.Options.class), task, horizon);
                })
                .module(binder -> binder.bind(NetworkBackend.class).toInstance(backend))
                .onProgress(_ -> backend.variables().forEach(variable -> used.add(variable.name())))
                .train();
        assertThat(used).contains("memory").anyMatch(name -> name.endsWith("/own"));
        assertThat(Pipeline.<float[], Integer>create()
                        .network(network)
                        .load(folder)
                        .act(new float[1]))
                .isBetween(0, 1);
        assertThatThrownBy(() -> Policy.load(folder, float[].class, Integer.class))
                .hasMessageContaining("own-network");
    }

    @Test
    void aPolicyActsAsTheAlgorithmThatAModulePutInPlace() {
        Task task = Task.of(Box.unbounded(1), new Discrete(2));
        Algorithm prefersFirst = new Spy().create(Settings.defaults(NoSettings.class), task);
        Pipeline<float[], Integer> pipeline = Pipeline.of("dqn", PipelineTest::alternating)
                .module(binder -> binder.bind(Algorithm.class).toInstance(prefersFirst));
        assertThat(pipeline.steps(10).out(folder).train().policy().act(new float[1]))
                .isZero();
        assertThat(pipeline.load(folder).act(new float[1])).isZero();
        try (Session<float[], Integer> session =
                pipeline.out(folder.resolve("session")).session(Box.unbounded(1), new Discrete(2))) {
            assertThat(session.policy().act(new float[1])).isZero();
        }
    }

    @Test
    void aBrokenModuleGetsAMessageWithoutGuicesReport() {
        assertThatThrownBy(Pipeline.of("dqn", "cartpole")
                        .module(binder -> binder.bind(NetworkBackend.class).toProvider(() -> {
                            throw new IllegalStateException("no licence");
                        }))::train)
                .isExactlyInstanceOf(BellmanException.class)
                .hasMessageContaining("no licence")
                .hasMessageNotContaining("\n");
    }

    @Test
    void aSectionWhoseKeysAreAllCommentedOutSaysNothing() throws IOException {
        Path file =
                Files.writeString(folder.resolve("run.yaml"), "algorithm:\n  # gamma: 0.5\nmemory:\nbackend:\neval:\n");
        assertThat(Pipeline.of("q-learning", "frozenlake")
                        .config(file)
                        .steps(500)
                        .train()
                        .weightsSha256())
                .isEqualTo(Pipeline.of("q-learning", "frozenlake")
                        .steps(500)
                        .train()
                        .weightsSha256());
    }

    @Test
    void aListenerStopsTheRunEarly() {
        Result<?, ?> result = Pipeline.of("q-learning", "frozenlake")
                .steps(Long.MAX_VALUE)
                .stopWhen(progress -> progress.episodes() > 10)
                .train();
        assertThat(result.progress().episodes()).isGreaterThan(10);
        assertThat(result.folder()).isEmpty();
    }

    @Test
    void manyThreadsShareOnePolicy() {
        Policy<float[], float[]> policy = Pipeline.<float[], float[]>of("ppo", "pendulum")
                .set("algorithm.rollout_steps", 8)
                .set("copies", 8)
                .steps(256)
                .set("eval.final_episodes", 1)
                .train()
                .policy();
        IntFunction<Float> torque = i -> policy.act(new float[] {i / 500f, 0.5f, -i / 100f})[0];
        List<Float> expected = IntStream.range(0, 500).mapToObj(torque).toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            assertThat(IntStream.range(0, 32)
                            .mapToObj(_ -> CompletableFuture.supplyAsync(
                                    () -> IntStream.range(0, 500)
                                            .mapToObj(torque)
                                            .toList(),
                                    threads))
                            .toList())
                    .allSatisfy(actions -> assertThat(actions.join()).isEqualTo(expected));
        }
        assertThat(Set.copyOf(expected)).hasSizeGreaterThan(100);
    }

    @Test
    void aPolicyWithAHistoryNeedsAnActor() {
        Policy<float[], Integer> policy = Pipeline.of("dqn", PipelineTest::alternating)
                .preprocess("history")
                .steps(1)
                .train()
                .policy();
        assertThatThrownBy(() -> policy.act(new float[1])).hasMessageContaining("newActor");
        try (Actor<float[], Integer> actor = policy.newActor(1)) {
            assertThat(actor.act(new float[1])).isBetween(0, 1);
        }
    }

    private String weights(String file) {
        SavedPolicy saved = SavedPolicy.read(folder.resolve(file), Catalog.builtIn(), List.of());
        Model model = saved.load(1);
        try (NetworkBackend _ = model.backend()) {
            return model.weightsSha256();
        }
    }
}
