package dev.bellman.core.store;

import dev.bellman.api.BellmanException;
import dev.bellman.core.failure.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Replaces a file whole or not at all, even if the disk fills or the machine stops. */
public final class AtomicFile {
    /** Writes a file's content. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    static final String PARTIAL = ".partial";

    private AtomicFile() {}

    public static void write(Path file, String text) {
        write(file, channel -> Channels.newOutputStream(channel).write(text.getBytes(StandardCharsets.UTF_8)));
    }

    public static void write(Path file, Content content) {
        Path partial = file.resolveSibling(file.getFileName() + PARTIAL);
        try {
            try {
                try (FileChannel channel = FileChannel.open(
                        partial,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.TRUNCATE_EXISTING,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
                    content.writeTo(channel);
                    channel.force(false);
                }
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
                forceFolderOf(file);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException | UncheckedIOException e) {
            IOException cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : (IOException) e;
            throw new BellmanException(
                    "Cannot write " + file + ": " + Failures.reason(Objects.requireNonNull(cause)), e);
        }
    }

    /** Makes the new name durable before anything older is deleted. Only POSIX systems can open a folder for this. */
    private static void forceFolderOf(Path file) throws IOException {
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling(""))) {
                folder.force(true);
            }
        }
    }
}
