package dev.bellman.store;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.store.log.RunLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The sole right to write a run. */
public final class RunLock implements AutoCloseable {
    private static final String FILE = ".lock";

    private final RunFolder folder;
    private final LockFile file;

    private RunLock(RunFolder folder) throws IOException {
        this.folder = folder;
        this.file = LockFile.take(folder.path(), FILE).orElseThrow(() -> new RunBusyException(folder.path()));
    }

    /** Takes a folder for a new run. It must be missing or empty. */
    public static RunLock create(Path path) {
        try {
            Files.createDirectories(path);
            requireUnused(path);
            RunLock lock = new RunLock(new RunFolder(path));
            if (Files.exists(lock.folder.config())) {
                lock.close();
                requireUnused(path);
            }
            return lock;
        } catch (IOException e) {
            throw new InvalidInputException("Cannot make the run folder " + path + ": " + Failures.reason(e), e);
        }
    }

    /** Takes a new folder in {@code parent}, called {@code name} with the first free number. */
    public static RunLock createIn(Path parent, String name) {
        try {
            Files.createDirectories(parent);
            for (int number = 1; ; number++) {
                Path path = parent.resolve(name.replaceAll("[^\\w.-]", "-") + "-" + number);
                // Making the folder is the atomic step that keeps two processes from choosing the same number.
                if (path.toFile().mkdir() || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                    return create(path);
                }
            }
        } catch (IOException e) {
            throw new InvalidInputException("Cannot make a run folder in " + parent + ": " + Failures.reason(e), e);
        }
    }

    /** Takes an existing run. */
    public static RunLock open(RunFolder folder) {
        try {
            return new RunLock(folder);
        } catch (IOException e) {
            throw new BellmanException("Cannot write to " + folder.path() + ": " + Failures.reason(e), e);
        }
    }

    /** Makes the logs of a run that was killed readable as Arrow files. A run that is being written is left alone. */
    public static void finishLogsIfKilled(Path run) {
        try {
            Optional<LockFile> free = RunLog.isUnfinished(run) ? LockFile.take(run, FILE) : Optional.empty();
            if (free.isPresent()) {
                try (LockFile _ = free.get()) {
                    RunLog.finish(run);
                }
            }
        } catch (IOException _) {
            // A run on a full or read-only disk can still be read.
        }
    }

    public RunFolder folder() {
        return folder;
    }

    @Override
    public void close() {
        file.close();
    }

    /** What a process leaves when it dies before it has written its settings does not count. */
    private static void requireUnused(Path path) throws IOException {
        Set<String> harmless = Set.of(FILE, RunFolder.CONFIG + AtomicFile.PARTIAL);
        try (Stream<Path> files = Files.list(path)) {
            if (!files.allMatch(file -> harmless.contains(String.valueOf(file.getFileName())))) {
                throw new InvalidInputException(
                        Files.exists(path.resolve(RunFolder.CONFIG))
                                ? path + " already holds a run. Choose another folder, or carry it on with rl resume."
                                : path + " is not empty. Choose another folder for the run.");
            }
        }
    }
}
