package dev.bellman.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The zip, unpacked as a user would into a path with a space, and its command as a process. */
record Installation(Path home, Path work) {
    static Installation unpack(Path folder) throws IOException {
        Path parent = folder.resolve("Program Files");
        try (ZipFile zip = new ZipFile(System.getProperty("bellman.zip"))) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Path file = parent.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
                // java.util.zip does not restore modes.
                file.toFile().setExecutable(file.getParent().endsWith("bin"));
            }
        }
        return new Installation(
                parent.toFile().listFiles()[0].toPath(), Files.createDirectory(folder.resolve("my work")));
    }

    /** A command that has started, with its two streams in files. */
    record Running(Process process, Path out, Path err) {
        Rl finish() throws IOException, InterruptedException {
            return new Rl(process.waitFor(), Files.readString(out), Files.readString(err));
        }

        /** Waits until training has begun, or the process has ended. */
        Running training() throws IOException, InterruptedException {
            while (process.isAlive() && !Files.readString(err).contains("Training")) {
                Thread.sleep(10);
            }
            return this;
        }
    }

    Running start(Map<String, String> environment, String arguments) throws IOException {
        Path out = Files.createTempFile(work, "out", ".txt");
        Path err = Files.createTempFile(work, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(home.resolve("bin/rl").toString()), Stream.of(arguments.split(" ")))
                                .toList())
                .directory(work.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "BELLMAN_CACHE", "wait"));
        builder.environment().putAll(environment);
        return new Running(builder.start(), out, err);
    }

    Running start(String arguments) throws IOException {
        return start(Map.of(), arguments);
    }

    Rl run(String arguments) throws IOException, InterruptedException {
        return start(arguments).finish();
    }
}
