package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Gradients;
import dev.bellman.nn.Layers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SameBytesTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";

    private static int weights(int threads) {
        try (NetworkBackend backend = new CpuBackend(Kernels.best(), threads)) {
            return Training.weightsAfterTraining(backend);
        }
    }

    /** Two recurrent networks, which threads can run side by side, and whose gradients add scatters in place. */
    private static float[] unrolledGradients(int threads) {
        Trial trial = new Trial(1);
        Parameters parameters = new Parameters("network");
        Node loss = Node.scalar(0);
        for (String name : List.of("actor", "critic")) {
            Node inputs = Layers.uniform()
                    .dense(parameters.child(name + "/input"), trial.floats(320, 5), 128, Activation.RELU);
            Node state = trial.floats(32, 64);
            for (int step = 0; step < 12; step++) {
                Node rows = trial.given(Tensor.ofInts(
                        Shape.of(32), new Rng(step).ints(32, 0, 320).toArray()));
                Node sums = Layers.uniform()
                        .dense(parameters.child(name), state, 128, Activation.IDENTITY)
                        .plus(inputs.rows(rows));
                state = sums.slice(0, 64).sigmoid().times(sums.slice(64, 128).tanh());
                loss = loss.plus(state.sum());
            }
        }
        Node gradients = Node.stacked(Gradients.of(loss, parameters.variables()).stream()
                .map(each -> each.reshape(each.shape().size()))
                .toList());
        try (NetworkBackend backend = new CpuBackend(Kernels.best(), threads)) {
            parameters.initialize(backend, new Rng(1));
            Routine routine = trial.compile(backend, Graph.of(gradients));
            routine.run();
            routine.run();
            return routine.result(gradients).floats();
        }
    }

    /** A new JVM is also cold, and its arrays are not aligned. */
    private static List<String> inNewJvm(String... flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Training.class.getName(), "2"));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = process.inputReader().readAllLines();
        assertThat(process.waitFor()).isZero();
        return lines;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 8})
    void forAnyThreadCount(int threads) {
        assertThat(weights(threads)).isEqualTo(weights(1));
        assertThat(unrolledGradients(threads)).isEqualTo(unrolledGradients(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32})
    void forAnyVectorWidth(int bytes) throws IOException, InterruptedException {
        assertThat(inNewJvm(VECTORS, "-XX:MaxVectorSize=" + bytes)).containsExactly(String.valueOf(weights(1)));
    }

    @Test
    void withoutFmaTheyDifferAsANoticeSaysButNotBetweenKernels() throws IOException, InterruptedException {
        List<String> vectors = inNewJvm(VECTORS, "-XX:-UseFMA");
        assertThat(vectors)
                .satisfiesExactly(
                        hash -> assertThat(hash).isNotEqualTo(String.valueOf(weights(1))),
                        notice -> assertThat(notice).contains("FMA", "other bytes"));
        assertThat(inNewJvm("-XX:-UseFMA")).containsAll(vectors);
    }

    @Test
    void withoutTheVectorModuleWhichANoticeNames() throws IOException, InterruptedException {
        assertThat(inNewJvm())
                .satisfiesExactly(
                        hash -> assertThat(hash).isEqualTo(String.valueOf(weights(1))),
                        notice -> assertThat(notice).contains("slower", VECTORS));
    }
}
