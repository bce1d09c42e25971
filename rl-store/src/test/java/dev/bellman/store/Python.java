package dev.bellman.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs a script in the Python that {@code BELLMAN_PYTHON} names, and skips the test if there is none. */
public final class Python {
    private Python() {}

    /** Returns the lines that the script printed. */
    public static List<String> run(String script, Object... arguments) throws IOException, InterruptedException {
        String python = System.getenv("BELLMAN_PYTHON");
        assumeTrue(python != null, "BELLMAN_PYTHON does not name a Python with pyarrow and tensorboard");
        List<String> command = new ArrayList<>(List.of(python, "-c", script));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> lines = process.inputReader(StandardCharsets.UTF_8).lines().toList();
        assertThat(process.waitFor()).as("Python's exit status").isZero();
        return lines;
    }
}
