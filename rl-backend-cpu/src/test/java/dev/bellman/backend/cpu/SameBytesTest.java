package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.backend.NetworkBackend;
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
