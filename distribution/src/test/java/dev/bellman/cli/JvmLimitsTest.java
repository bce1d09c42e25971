package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What depends on how the JVM was started. */
class JvmLimitsTest {
    /** Loads a plugin's native library, then allocates through JavaCPP in a process of over four times its heap. */
    static final class Embedded {
        private Embedded() {}

        static void main(String[] arguments) {
            Kind.ALL.stream()
                    .flatMap(kind -> Catalog.builtIn().all(kind).stream())
                    .filter(plugin -> plugin.id().equals(arguments[0]))
                    .forEach(plugin -> plugin.provider().diagnose());
            Arena.global().allocate(256 << 20).fill((byte) 1);
            try (BytePointer bytes = new BytePointer(8)) {
                IO.println("allocated " + bytes.capacity());
            }
        }
    }

    private static String java(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .start()
                .inputReader()
                .readAllAsString();
    }

    @Test
    void theLaunchersFlagsLeaveTheVectorApisBoundsChecksOn(@TempDir Path folder) throws IOException {
        Path program = Files.writeString(folder.resolve("Past.java"), """
                import jdk.incubator.vector.FloatVector;

                void main() {
                    // Only compiled code can go unchecked, and the last read alone is past the end.
                    float[] values = new float[8];
                    float sum = 0;
                    for (int i = 0; i <= 5_000_000; i++) {
                        sum += FloatVector.fromArray(FloatVector.SPECIES_128, values, i / 5_000_000 * 6).lane(3);
                    }
                }
                """);
        assertThat(java("@src/main/dist/conf/jvm.options", "-Xbatch", program.toString()))
                .contains("java.lang.IndexOutOfBoundsException: Index 6 out of bounds");
    }

    @ParameterizedTest
    @ValueSource(strings = {"onnx", "atari"})
    void aSmallHeapDoesNotLimitNativeMemoryWhenEmbedded(String plugin) throws IOException {
        assertThat(java("-Xmx32m", "-cp", System.getProperty("java.class.path"), Embedded.class.getName(), plugin))
                .contains("allocated 8");
    }
}
