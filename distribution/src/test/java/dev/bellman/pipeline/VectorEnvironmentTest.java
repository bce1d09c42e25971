package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.env.Vectorized;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Listener;
import dev.bellman.env.cartpole.CartPole;
import dev.bellman.testkit.VectorEnvironmentContract;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorEnvironmentTest extends VectorEnvironmentContract {
    @TempDir
    Path folder;

    @Override
    protected VectorEnvironment<?, ?> create(int rows) {
        return new BatchedCartPole(rows, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void trainsEvaluatesAndResumesAsPlainCopiesDo(boolean saves) {
        Supplier<Environment<float[], Integer>> batched = () -> Vectorized.of(rows -> new BatchedCartPole(rows, saves));
        Result<?, ?> plain = pipeline(CartPole::new).steps(6000).train();
        List<String> notices = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void notice(String message) {
                notices.add(message);
            }
        };
        pipeline(batched).steps(3000).out(folder.resolve("run")).train();
        Result<?, ?> resumed = pipeline(batched).listener(listener).steps(6000).resume(folder.resolve("run"));

        assertThat(resumed.weightsSha256()).isEqualTo(plain.weightsSha256());
        assertThat(resumed.evaluation()).isEqualTo(plain.evaluation());
        assertThat(resumed.meanReturn()).isGreaterThan(100);
        assertThat(notices).isEmpty();
        assertThat((Long) resumed.summary().get("replay_steps") == 0).isEqualTo(saves);
    }

    @Test
    void theStepLimitCutsOneEpisodeAndNotThoseAfterIt() {
        Result<?, ?> plain =
                pipeline(CartPole::new).set("step_limit", 5).steps(1200).train();
        Result<?, ?> batched = pipeline(() -> Vectorized.of(rows -> new BatchedCartPole(rows, true)))
                .set("step_limit", 5)
                .steps(1200)
                .train();

        assertThat(batched.progress().episodes()).isEqualTo(plain.progress().episodes());
        assertThat(batched.weightsSha256()).isEqualTo(plain.weightsSha256());
        assertThat(batched.meanReturn()).isEqualTo(5);
    }

    @Test
    void environmentsAndTheBackendKeepToOneLimitOfThreads() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Set<Thread> workers = new HashSet<>();
        Pipeline.of("dqn", "paddle")
                .steps(400)
                .set("threads", 3)
                .set("copies", 8)
                .set("algorithm.warmup_steps", 300)
                .set("eval.step_limit", 20)
                .onProgress(_ -> workers.addAll(Thread.getAllStackTraces().keySet()))
                .train();
        workers.removeAll(before);
        assertThat(workers)
                .extracting(Thread::getName)
                .filteredOn(name -> name.startsWith("bellman") && !name.equals("bellman-ticker"))
                .containsExactlyInAnyOrder("bellman-worker-1", "bellman-worker-2");
    }

    private static Pipeline<float[], Integer> pipeline(Supplier<? extends Environment<float[], Integer>> environment) {
        return Pipeline.of("ppo", environment)
                .seed(1)
                .set("eval.every_steps", 1000)
                .set("eval.episodes", 4)
                .set("eval.final_episodes", 7);
    }
}
