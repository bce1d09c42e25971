package example.supervised;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupervisedTest {
    private static final byte[] LABELS = {0, 0, 8, 1, 0, 0, 0, 2, 7, 3};

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void onlyTwoLayersLearnXor(long seed) {
        assertThat(Xor.accuracy(Xor.PERCEPTRON, seed)).isLessThan(1);
        assertThat(Xor.accuracy(Xor.TWO_LAYERS, seed)).isEqualTo(1);
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "MNIST_DIR", matches = ".+", disabledReason = "MNIST_DIR names no folder")
    void learnsTheDigits() {
        assertThat(Mnist.train(Path.of(System.getenv("MNIST_DIR")), 2)).isGreaterThanOrEqualTo(0.975);
    }

    @Test
    void readsAFileAsItIsDownloaded() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("labels-idx1-ubyte.gz")))) {
            out.write(LABELS);
        }

        assertThat(Idx.read(folder, "labels", 1).bytes()).containsExactly(7, 3);
    }

    @Test
    void namesWhatIsWrongWithAFile() throws IOException {
        Files.write(folder.resolve("short.idx1-ubyte"), Arrays.copyOf(LABELS, 9));
        Files.writeString(folder.resolve("page-idx1-ubyte"), "<html>Not found</html>");

        assertThatThrownBy(() -> Idx.read(folder, "short", 1)).hasMessageEndingWith("is cut short");
        assertThatThrownBy(() -> Idx.read(folder, "page", 1)).hasMessageContaining("is not an IDX file");
        assertThatThrownBy(() -> Idx.read(folder, "other", 1)).hasMessageStartingWith("There is no other-idx1-ubyte");
    }
}
