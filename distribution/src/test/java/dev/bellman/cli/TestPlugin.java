package dev.bellman.cli;

import dev.bellman.api.env.EnvironmentProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds an outside environment, 'sim', of one step whose reward is its action unless the given code does otherwise. */
final class TestPlugin {
    private static final String SOURCE = """
            import dev.bellman.api.env.*;
            import dev.bellman.api.plugin.*;
            import dev.bellman.api.space.*;

            public final class Sim implements EnvironmentProvider<Sim.Options> {
                public record Options(@Setting(doc = "A file.") java.util.Optional<java.nio.file.Path> data) {}
                public String id() { return "sim"; }
                public String description() { %s; return "A simulator"; }
                public Class<Options> settings() { return Options.class; }
                public Environment<Integer, Integer> create(Options options) { return new Copy(); }
                static final class Copy implements Environment<Integer, Integer> {
                    public Space<Integer> observationSpace() { return new Discrete(1); }
                    public ActionSpace<Integer> actionSpace() { return new Discrete(2); }
                    public Integer reset(long seed) { return 0; }
                    public Step<Integer> step(Integer action) {
                        double reward = action;
                        try { if (true) { %s; } } catch (Exception e) { throw new IllegalStateException(e); }
                        return new Step<>(0, reward, true);
                    }
                }
            }
            """;

    private TestPlugin() {}

    /** Writes {@code sim.jar} in {@code folder}, in place of an earlier build. */
    static Path build(Path folder, String onLoad, String onStep) throws IOException {
        Path classes = Files.createTempDirectory(Files.createDirectories(folder), "classes");
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services"))
                        .resolve(EnvironmentProvider.class.getName()),
                "Sim");
        Path source = Files.writeString(classes.resolve("Sim.java"), SOURCE.formatted(onLoad, onStep));
        Path jar = folder.resolve("sim.jar");
        Files.deleteIfExists(jar);
        PluginTest.tool("javac", "-nowarn", "-proc:none", "-cp", System.getProperty("java.class.path"), source);
        PluginTest.tool("jar", "--create", "--file", jar, "-C", classes, ".");
        return jar;
    }
}
