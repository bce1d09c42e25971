package dev.bellman.store;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Stateful;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkpoints of one run, numbered in the order that they were written. */
public final class Checkpoints {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-step-\\d+\\.arrow");

    private final Path folder;

    Checkpoints(Path folder) {
        this.folder = folder;
    }

    /** Writes a checkpoint, and only then deletes all but the newest {@code keep}. */
    public void save(long steps, Stateful run, int keep) {
        try {
            Files.createDirectories(folder);
            List<Path> older = newestFirst();
            long number = older.isEmpty() ? 1 : number(older.getFirst()) + 1;
            StateFile.write(
                    folder.resolve(String.format(Locale.ROOT, "%06d-step-%d.arrow", number, steps)),
                    Json.object().put("steps", steps),
                    run);
            for (Path old : older.subList(Math.min(keep - 1, older.size()), older.size())) {
                deleteIfFree(old);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /**
     * Restores the newest whole checkpoint, if any was ever written. Damaged ones are reported and set aside.
     *
     * @param check sees the checkpoint's steps first, and may refuse it
     */
    public void restore(Stateful run, LongConsumer check, Consumer<String> notices) {
        try {
            tidy();
            Map<Path, String> damaged = new LinkedHashMap<>();
            for (Path path : newestFirst()) {
                try (StateFile file = StateFile.open(path)) {
                    check.accept(file.description().path("steps").asLong());
                    file.restore(run);
                } catch (DamagedFileException e) {
                    damaged.put(path, String.valueOf(e.getMessage()));
                    continue;
                }
                for (Map.Entry<Path, String> entry : damaged.entrySet()) {
                    notices.accept(entry.getValue() + ". Falling back to " + path.getFileName() + ".");
                    Files.move(
                            entry.getKey(), Path.of(entry.getKey() + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
                }
                return;
            }
            if (!damaged.isEmpty()) {
                throw new InvalidInputException(
                        String.join("; ", damaged.values()) + ". No whole checkpoint is left. " + advice());
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** What to do without a whole checkpoint. */
    public String advice() {
        return "Put a whole one back in " + folder + ", or repeat the run in a new folder: rl train --config "
                + folder.resolveSibling(RunFolder.CONFIG);
    }

    /** Whether any was set aside. */
    public boolean hasDamaged() {
        try {
            return files().stream().anyMatch(file -> file.toString().endsWith(".damaged"));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Whether there is none, whole or not. */
    public boolean isEmpty() {
        try {
            return newestFirst().isEmpty();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static void deleteIfFree(Path checkpoint) throws IOException {
        try {
            Files.delete(checkpoint);
        } catch (FileSystemException _) {
            // Windows keeps a file that a backup or a virus scanner has open. The next checkpoint tries again.
        }
    }

    /** Deletes what a killed process left half written. */
    private void tidy() throws IOException {
        for (Path file : files()) {
            if (file.toString().endsWith(AtomicFile.PARTIAL)) {
                Files.delete(file);
            }
        }
    }

    private List<Path> newestFirst() throws IOException {
        return files().stream()
                .filter(file -> number(file) >= 0)
                .sorted(Comparator.comparingLong(Checkpoints::number).reversed())
                .toList();
    }

    private List<Path> files() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static long number(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? Long.parseLong(name.group(1)) : -1;
    }

    private BellmanException failure(IOException cause) {
        return new BellmanException("Cannot use " + folder + ": " + Failures.reason(cause), cause);
    }
}
