package dev.bellman.core.table;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.settings.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Separated values as programs and spreadsheets save them. The separator is the one under which the header has the expected names. */
final class CsvTable implements Table {
    private static final String SEPARATORS = ",;\t|";
    private static final int MOST_TITLE_ROWS = 100;
    private static final int SAMPLE_ROWS = 1000;
    private static final CharMatcher SPACE = CharMatcher.whitespace();

    /** A row that may be the header, and how many of the expected names it has. */
    private record Header(char separator, long line, List<String> names, long known) {}

    private final Path path;
    private final boolean zipped;
    private final Header header;
    private final CsvReader<CsvRecord> reader;
    private final Iterator<CsvRecord> records;
    private final Deque<CsvRecord> sample = new ArrayDeque<>();
    private final List<CsvNumbers> numbers;
    private @Nullable CsvRecord record;

    CsvTable(Path path, boolean zipped, Set<String> expected, Optional<Character> decimalMark) throws IOException {
        this.path = path;
        this.zipped = zipped;
        header = findHeader(expected);
        reader = open(header.separator());
        records = reader.iterator();
        try {
            Stream.generate(this::read)
                    .takeWhile(Objects::nonNull)
                    .limit(SAMPLE_ROWS)
                    .forEach(sample::add);
        } catch (InvalidInputException e) {
            close();
            throw e;
        }
        numbers = CsvNumbers.of(
                IntStream.range(0, header.names().size())
                        .mapToObj(column ->
                                sample.stream().map(row -> field(row, column)).toList())
                        .toList(),
                header.separator(),
                decimalMark);
    }

    @Override
    public List<String> names() {
        return header.names();
    }

    @Override
    public boolean next() {
        record = sample.isEmpty() ? read() : sample.remove();
        for (int column = header.names().size(); record != null && column < record.getFieldCount(); column++) {
            if (!text(column).isEmpty()) {
                throw new InvalidInputException(
                        path + ", " + place() + ": it has " + record.getFieldCount() + " values where the header has "
                                + header.names().size() + ". A value that holds the separator needs quotes.");
            }
        }
        return record != null;
    }

    @Override
    public @Nullable Object cell(int column) {
        String text = text(column);
        if (text.indexOf('\uFFFD') >= 0) {
            throw new IllegalArgumentException(
                    "holds " + Suggestions.quote(text) + ", which is not UTF-8. Save the file as CSV UTF-8");
        }
        return text.isEmpty() ? null : numbers.get(column).read(text);
    }

    @Override
    public String text(int column) {
        return field(Objects.requireNonNull(record), column);
    }

    @Override
    public String place() {
        return "row " + Objects.requireNonNull(record).getStartingLineNumber();
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw Tables.unreadable(path, e);
        }
    }

    private static String field(CsvRecord row, int column) {
        return column < row.getFieldCount() ? SPACE.trimFrom(row.getField(column)) : "";
    }

    private CsvReader<CsvRecord> open(char separator) throws IOException {
        InputStream in = Files.newInputStream(path);
        return CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(true)
                .ofCsvRecord(zipped ? new GZIPInputStream(in) : in);
    }

    /** With none of the expected names anywhere, it is the first of the widest rows, so that a refusal can list the columns. */
    private Header findHeader(Set<String> expected) throws IOException {
        List<Header> candidates = new ArrayList<>();
        for (char separator : Lists.charactersOf(SEPARATORS)) {
            try (CsvReader<CsvRecord> start = open(separator)) {
                start.stream().limit(MOST_TITLE_ROWS).forEach(row -> {
                    List<String> names =
                            row.getFields().stream().map(SPACE::trimFrom).toList();
                    candidates.add(new Header(
                            separator,
                            row.getStartingLineNumber(),
                            names,
                            names.stream()
                                    .map(Table::fold)
                                    .distinct()
                                    .filter(expected::contains)
                                    .count()));
                });
            } catch (CsvParseException _) {
                // Under the wrong separator, quotes seem misplaced.
            } catch (UncheckedIOException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
        return candidates.stream()
                .max(Comparator.comparingLong(Header::known)
                        .thenComparingLong(row -> row.names().stream()
                                .filter(name -> name.matches("\\p{L}.*"))
                                .count()))
                .filter(row -> row.names().stream().noneMatch(name -> name.contains("\0")))
                .orElseThrow(() -> new InvalidInputException(
                        path + " is empty, or is neither CSV in UTF-8 nor Parquet nor Arrow"));
    }

    /** The next row that holds data. Files that were joined repeat their header. */
    private @Nullable CsvRecord read() {
        try {
            while (records.hasNext()) {
                CsvRecord row = records.next();
                boolean empty = true;
                boolean repeats = true;
                for (int column = 0; (empty || repeats) && column < row.getFieldCount(); column++) {
                    empty &= field(row, column).isEmpty();
                    repeats &= column < header.names().size()
                            && field(row, column).equals(header.names().get(column));
                }
                if (row.getStartingLineNumber() > header.line() && !empty && !repeats) {
                    return row;
                }
            }
            return null;
        } catch (CsvParseException | UncheckedIOException e) {
            throw new InvalidInputException(
                    path + " cannot be read as CSV: " + e.getMessage()
                            + (e.getCause() == null ? "" : ". " + e.getCause().getMessage()),
                    e);
        }
    }
}
