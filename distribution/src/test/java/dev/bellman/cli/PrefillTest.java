package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.Shape;
import dev.bellman.backend.cpu.CpuBackendProvider;
import dev.bellman.core.Pipeline;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrefillTest {
    @Test
    void theScalesIncludeTheRecording(@TempDir Path folder) {
        Path run = folder.resolve("run");
        Path play = folder.resolve("play.arrow");
        Rl.run("train", "dqn", "cartpole", "--steps", 100, "--out", run).text();
        Rl.run("eval", run, "--episodes", 200, "--set", "eval.epsilon=1", "--record", play)
                .text();
        NetworkBackend backend = new CpuBackendProvider().create(new NoSettings(), 1);

        Pipeline.of("dqn", "cartpole")
                .set("prefill", play)
                .set("algorithm.warmup_steps", 0)
                .module(binder -> binder.bind(NetworkBackend.class).toInstance(backend))
                .steps(4)
                .train();

        // Under random play the pole's angle has a deviation of about 0.1. In the run's own four steps it hardly moves.
        float[] scales =
                backend.read(new Variable("observations/scale", Shape.of(4))).floats();
        assertThat(1 / scales[2]).isCloseTo(0.095f, within(0.02f));
    }
}
