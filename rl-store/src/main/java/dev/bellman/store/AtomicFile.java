package dev.bellman.store;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bellman.api.BellmanException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;

/** Replaces a file whole or not at all, even if the disk fills or the machine stops. */
public final class AtomicFile {
    /** Writes a file's content. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    static final String PARTIAL = ".partial";

    /** Long enough for a program that only loads the file to let go of it. */
    private static final int MOVE_ATTEMPTS = 20;

    private static final Duration PAUSE = Duration.ofMillis(50);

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
                replace(partial, file);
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

    /** Windows moves nothing over a file that is open. If a reader stays, the file is overwritten, which is not atomic. */
    private static void replace(Path partial, Path file) throws IOException {
        for (int attempt = 0; attempt < MOVE_ATTEMPTS; attempt++) {
            try {
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException e) {
                if (!Files.isRegularFile(file) || !(e instanceof AccessDeniedException)) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            Files.copy(partial, out);
        } catch (FileSystemException e) {
            throw new FileInUseException(file, e);
        }
    }

    /** Makes the new name durable before anything older is deleted, where the file system can. */
    private static void forceFolderOf(Path file) {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling(""))) {
            folder.force(true);
        } catch (IOException _) {
            // Windows cannot open a folder, and many network and FUSE file systems cannot force one. The file is in
            // place.
        }
    }
}
