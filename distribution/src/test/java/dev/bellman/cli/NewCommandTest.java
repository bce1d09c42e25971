package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code .ci/check-java-17} builds such a project with Maven, and trains on it. */
class NewCommandTest {
    @TempDir
    Path folder;

    @Test
    void theProjectCompilesForJava17AndPassesTheCheck() throws IOException {
        Path project = folder.resolve("cold-store-2");
        Rl.run("new", project).text();
        Path classes = project.resolve("src/main/resources");
        Path jar = folder.resolve("plugin.jar");
        try (Stream<Path> sources = Files.list(project.resolve("src/main/java/example"))) {
            Stream<Object> options = Stream.of(
                    "--release", 17, "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes);
            run("javac", Stream.concat(options, sources).toArray());
        }
        run("jar", "cf", jar, "-C", classes, ".");

        assertThat(Rl.run("check", "cold-store-2", "--plugins", jar).text()).contains("No faults");
    }

    @Test
    void aNameThatCannotWorkOrIsTakenIsRefused() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("mine")).resolve("pom.xml"), "mine");

        assertThat(Rl.run("new", folder.resolve("mine")).refusal()).contains("exists already");
        assertThat(Rl.run("new", folder.resolve("My Shop")).refusal()).contains("lower-case words");
        assertThat(Rl.run("new", folder.resolve("cartpole")).refusal()).contains("has an environment called cartpole");
        assertThat(Rl.run("new", folder.resolve("cartpole-v1")).refusal()).contains("has an environment");
        assertThat(folder.toFile().list()).containsExactly("mine");
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(java.util.spi.ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
