package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.EnvironmentProvider;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest {
    private static final String SOURCE = """
            import dev.bellman.api.env.*;
            import dev.bellman.api.plugin.*;
            import dev.bellman.api.space.*;

            public final class Outsider implements EnvironmentProvider<Outsider.Options> {
                public record Options(@Setting(value = "0", doc = "The step that fails; below 0, an exit status.") int failAt) {}
                public String id() { return "%s"; }
                public String description() { return %s; }
                public Class<Options> settings() { return Options.class; }
                public Environment<Integer, Integer> create(Options options) {
                    if (Thread.currentThread().getContextClassLoader() != getClass().getClassLoader()) {
                        throw new IllegalStateException("a library would find Bellman's services");
                    }
                    return new Environment<>() {
                        int steps;
                        public Space<Integer> observationSpace() { return new Discrete(1); }
                        public ActionSpace<Integer> actionSpace() { return new Discrete(2); }
                        public Integer reset(long seed) { return 0; }
                        public Step<Integer> step(Integer action) {
                            if (options.failAt() < 0) System.exit(-options.failAt());
                            if (++steps == options.failAt()) throw new IllegalStateException("the belt snapped");
                            return new Step<>(0, action, true);
                        }
                    };
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aPluginIsListedDescribedAndTrained() throws IOException {
        Path jar = jar("belt", "\"A conveyor\"", "");
        assertThat(Rl.run("list", "--plugins", jar).text()).contains("A conveyor");
        assertThat(Rl.run("describe", "belt", "--plugins", jar).text()).contains("env.fail_at = 0");
        assertThat(train("belt", "--plugins", jar).json().get("mean_return").asDouble())
                .isEqualTo(1);
        assertThat(Rl.run("eval", folder.resolve("run")).refusal()).contains("no environment 'belt'", "--plugins");
    }

    @Test
    void aPluginKeepsItsOwnGuavaAndJackson() throws IOException {
        // Objects.toStringHelper left Guava in version 21.
        Path jar = jar(
                "belt",
                "com.google.common.base.Objects.toStringHelper(\"Jackson\").addValue(new com.fasterxml.jackson.core.JsonFactory().version()).toString()",
                "");
        for (Path library : libraries()) {
            Files.copy(library, jar.resolveSibling(library.getFileName()));
        }
        assertThat(Rl.run("list", "--plugins", jar.getParent()).text()).contains("Jackson{2.12.7}");
        assertThat(train("belt", "--plugins", jar.getParent())
                        .json()
                        .get("mean_return")
                        .asDouble())
                .isEqualTo(1);
        assertThat(Rl.run("list", "--plugins", jar).text())
                .contains("BROKEN PLUGINS", "NoClassDefFoundError: com/google/common/base/Objects");
    }

    @Test
    void brokenPluginsAreListedAndStopNoOther() throws IOException {
        Path junk = Files.writeString(folder.resolve("junk.jar"), "not a zip");
        Path future = jar("future", "\"x\"", "Bellman-Api-Version: 99\n");
        Path throwing = jar("throwing", "\"\" + 1 / Integer.parseInt(\"0\")", "");
        Path good = jar("belt", "\"A conveyor\"", "Bellman-Api-Version: 1\n");
        Object[] plugins = Stream.of(junk, future, throwing, good)
                .map(jar -> "--plugins=" + jar)
                .toArray();
        assertThat(Rl.run(Stream.concat(Stream.of("list"), Stream.of(plugins)).toArray())
                        .text())
                .contains(
                        "A conveyor",
                        "junk.jar is not a readable jar",
                        "future.jar: it was built for API version 99",
                        "throwing.jar: java.lang.ArithmeticException");
        assertThat(train("belt", plugins).status()).isZero();
    }

    @Test
    void twoPluginsWithOneIdAreAnErrorThatNamesBothJars() throws IOException {
        assertThat(train("cartpole", "--plugins", jar("cartpole", "\"Another\"", ""))
                        .refusal())
                .contains("cartpole.jar", "provided by both");
    }

    @Test
    void aFailingStepKeepsTheLastCheckpoint() throws IOException {
        Path jar = jar("belt", "\"A conveyor\"", "");
        train("belt", "--plugins", jar).text();
        Rl failed =
                Rl.run("resume", folder.resolve("run"), "--steps", 900, "--set", "env.fail_at=50", "--plugins", jar);
        assertThat(failed.status()).isEqualTo(Main.FAILED);
        assertThat(failed.err())
                .contains("'belt'", "belt.jar", "step 1 of episode 550", "the belt snapped")
                .doesNotContain("\tat ");
        assertThat(folder.resolve("run/checkpoints").toFile().list()).containsExactly("000001-step-500.arrow");
    }

    private Rl train(String environment, Object... more) {
        return Rl.run(Stream.concat(
                        Stream.of(
                                "train",
                                "q-learning",
                                environment,
                                "--steps",
                                500,
                                "--set",
                                "copies=1",
                                "--json",
                                "--out",
                                folder.resolve("run")),
                        Stream.of(more))
                .toArray());
    }

    private static List<Path> libraries() throws IOException {
        try (Stream<Path> jars = Files.list(Path.of("target/old-libraries"))) {
            return jars.toList();
        }
    }

    private Path jar(String id, String description, String manifest) throws IOException {
        return jar(folder, id, description, manifest);
    }

    static Path jar(Path folder, String id, String description, String manifest) throws IOException {
        Path classes = Files.createDirectories(folder.resolve(id + "-classes/META-INF/services"))
                .getParent()
                .getParent();
        Files.writeString(classes.resolve("META-INF/services/" + EnvironmentProvider.class.getName()), "Outsider\n");
        Path source = Files.writeString(classes.resolve("Outsider.java"), SOURCE.formatted(id, description));
        String classPath = Stream.concat(
                        libraries().stream().map(Path::toString), Stream.of(System.getProperty("java.class.path")))
                .collect(Collectors.joining(File.pathSeparator));
        tool("javac", "-nowarn", "-proc:none", "-cp", classPath, source);
        Path jar = Files.createDirectories(folder.resolve(id)).resolve(id + ".jar");
        tool(
                "jar",
                "--create",
                "--file",
                jar,
                "--manifest",
                Files.writeString(folder.resolve("manifest"), manifest),
                "-C",
                classes,
                ".");
        return jar;
    }

    static void tool(String name, Object... arguments) {
        StringWriter log = new StringWriter();
        int status = ToolProvider.findFirst(name)
                .orElseThrow()
                .run(
                        new PrintWriter(log, true),
                        new PrintWriter(log, true),
                        Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        assertThat(status).as(log.toString()).isZero();
    }
}
