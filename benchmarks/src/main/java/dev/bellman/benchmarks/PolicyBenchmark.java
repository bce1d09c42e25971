package dev.bellman.benchmarks;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One action of a policy with two layers of 64, loaded from a file. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls setUp first.
public class PolicyBenchmark {
    private final float[] observation = {0.01f, -0.2f, 0.03f, 0.4f};
    private Policy<float[], Integer> policy;

    @Setup
    public void setUp() throws IOException {
        Path file = Files.createTempFile("bellman", ".policy");
        Pipeline.of("ppo", "cartpole")
                .set("algorithm.network.hidden", List.of(64, 64))
                .steps(4096)
                .train()
                .policy()
                .save(file);
        policy = Policy.load(file, float[].class, Integer.class);
        Files.delete(file);
    }

    @Benchmark
    public int act() {
        return policy.act(observation);
    }
}
