package dev.bellman.env.atari;

import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads whatever is small enough to be a ROM from folders and archives. */
final class RomFiles {
    private static final int MAX_ROM_BYTES = 64 * 1024;

    private RomFiles() {}

    /** Empty for a file that is too large to be a ROM, or cannot be read. */
    static Optional<byte[]> read(Path file) {
        try {
            return Files.size(file) <= MAX_ROM_BYTES ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    static boolean isArchive(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(zip|whl)");
    }

    static void readArchive(Path file, Consumer<byte[]> collect) throws IOException {
        // Names do not matter, and in this encoding any bytes are a name.
        try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
            for (ZipEntry entry : zip.stream()
                    .filter(entry -> entry.getSize() <= MAX_ROM_BYTES)
                    .toList()) {
                try (InputStream in = zip.getInputStream(entry)) {
                    collect.accept(in.readNBytes(MAX_ROM_BYTES));
                }
            }
        }
    }

    /** The files at most {@code depth} levels under {@code root}, which may be one itself, in order. */
    static List<Path> under(Path root, int depth) {
        Set<Path> files = new TreeSet<>();
        try {
            Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (attributes.isRegularFile()) {
                        files.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    // A locked subfolder or a loop of links does not hide the ROMs beside it.
                    return file.equals(root) ? super.visitFileFailed(file, failure) : FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + root + " (" + e + ")", e);
        }
        return List.copyOf(files);
    }
}
