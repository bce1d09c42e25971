package dev.bellman.core.sweep;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.failure.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** The sole right to run a sweep in a folder. Its file also marks the folder as a sweep's. */
record SweepLock(FileChannel channel) implements AutoCloseable {
    static SweepLock take(Path folder) {
        Path mark = folder.resolve(".sweep");
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            if (files.findAny().isPresent() && !Files.exists(mark)) {
                throw new InvalidInputException(
                        folder + " is not empty, and holds no sweep. Choose another folder with --out.");
            }
            FileChannel channel = FileChannel.open(mark, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw new BellmanException("Another process is running the sweep in " + folder);
            }
            return new SweepLock(channel);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot use the folder " + folder + ": " + Failures.reason(e), e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
