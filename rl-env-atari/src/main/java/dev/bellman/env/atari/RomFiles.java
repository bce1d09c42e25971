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
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads whatever is small enough to be a ROM from folders and archives. */
final class RomFiles {
    private static final int MAX_ROM_BYTES = 64 * 1024;

    private RomFiles() {}

    /** Hands on the bytes of a file or, if it is named like a ROM, why there are none. */
    static void read(Path file, Consumer<byte[]> found, BiConsumer<String, String> unread) {
        try {
            if (Files.size(file) <= MAX_ROM_BYTES) {
                found.accept(Files.readAllBytes(file));
            } else if (isNamedLikeRom(file.toString())) {
                unread.accept(file.toString(), "too large for a cartridge");
            }
        } catch (IOException e) {
            if (isNamedLikeRom(file.toString())) {
                unread.accept(file.toString(), "cannot be read (" + e + ")");
            }
        }
    }

    static boolean isNamedLikeRom(String name) {
        return name.matches("(?is).*\\.(bin|a26|rom)");
    }

    static boolean isArchive(Path file) {
        return file.toString().matches("(?is).*\\.(zip|whl)");
    }

    /** Hands on the name and the bytes of each entry. */
    static void readArchive(Path file, BiConsumer<String, byte[]> found, BiConsumer<String, String> unread) {
        // In this encoding any bytes are a name.
        try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
            for (ZipEntry entry : zip.stream()
                    .filter(entry -> entry.getSize() <= MAX_ROM_BYTES)
                    .toList()) {
                try (InputStream in = zip.getInputStream(entry)) {
                    found.accept(file + "/" + entry.getName(), in.readNBytes(MAX_ROM_BYTES));
                }
            }
        } catch (IOException e) {
            unread.accept(file.toString(), "cannot read the archive (" + e.getMessage() + ")");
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
