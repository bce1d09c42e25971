package dev.bellman.core.table;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.bellman.api.InvalidInputException;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a log's files, and opens each by what it holds. */
public final class Tables {
    private static final Pattern EXTENSION =
            Pattern.compile("(?i).*\\.((csv|tsv)(\\.gz)?|parquet|pq|arrows?|feather|ipc)");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private Tables() {}

    /** A file itself, or a folder's tables in the order of their paths, in which part-2 comes before part-10. */
    public static List<Path> files(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(Files::isRegularFile)
                    .filter(file -> EXTENSION.matcher(file.toString()).matches() && !isHidden(path.relativize(file)))
                    .sorted(Comparator.comparing(Tables::sortKey).thenComparing(Comparator.naturalOrder()))
                    .toList();
            if (files.isEmpty()) {
                throw new InvalidInputException(
                        path + " holds no file that ends in .csv, .tsv, .parquet, .arrow or .feather");
            }
            return files;
        } catch (IOException e) {
            throw unreadable(path, e);
        } catch (UncheckedIOException e) {
            throw unreadable(path, new IOException(e));
        }
    }

    /**
     * Opens a file.
     *
     * @param expected folded names, by which a CSV file's header is told from the titles above it
     * @param decimalMark of a CSV file, if it is known
     */
    public static Table open(Path file, Set<String> expected, Optional<Character> decimalMark) {
        try {
            String start;
            try (InputStream in = Files.newInputStream(file)) {
                start = new String(in.readNBytes(6), StandardCharsets.ISO_8859_1);
            }
            if ((start.startsWith("ARRO") && "ARROW1".startsWith(start))
                    || start.startsWith("\u00ff\u00ff\u00ff\u00ff")) {
                return new ArrowTable(file, start.startsWith("A"));
            }
            if (start.startsWith("PK\3\4") || start.startsWith("\u00d0\u00cf\u0011\u00e0")) {
                throw new InvalidInputException(
                        file + " is a workbook or an archive. Save the sheet as CSV, or unpack it.");
            }
            return start.startsWith("PAR1")
                    ? new ParquetTable(file)
                    : new CsvTable(file, start.startsWith("\u001f\u008b"), expected, decimalMark);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static InvalidInputException unreadable(Path path, IOException cause) {
        return new InvalidInputException("Cannot read " + path + ": " + Failures.reason(cause), cause);
    }

    /** Spark leaves such files beside its output, and editors their locks. */
    private static boolean isHidden(Path relative) {
        return Streams.stream(relative).anyMatch(part -> part.toString().matches("[._~].*"));
    }

    private static String sortKey(Path file) {
        return DIGITS.matcher(file.toString()).replaceAll(number -> Strings.padStart(number.group(), 20, '0'));
    }
}
