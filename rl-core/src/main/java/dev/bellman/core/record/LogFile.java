package dev.bellman.core.record;

import com.google.common.base.Ascii;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.table.Table;
import dev.bellman.core.table.Tables;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of a log, with the columns that the settings name. It refuses a cell with the file, the row, the column and the cause. */
final class LogFile implements AutoCloseable {
    private static final int MOST_LISTED = 40;
    private static final Map<String, Boolean> TRUTHS = Map.of("true", true, "false", false, "yes", true, "no", false);

    private final Path path;
    private final DataSettings settings;
    private final Table table;
    private final List<String> names;
    private final List<String> folded;

    /** {@code fields} are the names that columns may have without the settings giving them. */
    LogFile(Path path, DataSettings settings, Stream<String> fields) {
        this.path = path;
        this.settings = settings;
        Set<String> expected = Stream.of(
                        fields,
                        settings.observation().stream(),
                        settings.action().stream(),
                        settings.reward().stream(),
                        settings.episode().stream(),
                        Stream.of(RecordingColumns.OBSERVATION, RecordingColumns.ACTION, RecordingColumns.REWARD))
                .flatMap(Function.identity())
                .map(Table::fold)
                .collect(Collectors.toSet());
        table = Tables.open(
                path, expected, settings.decimal().map(mark -> mark == DataSettings.Decimal.COMMA ? ',' : '.'));
        names = table.names();
        folded = names.stream().map(Table::fold).toList();
    }

    Table table() {
        return table;
    }

    String name(int column) {
        return names.get(column);
    }

    boolean has(String name) {
        return folded.contains(Table.fold(name));
    }

    /** The columns that the key under {@code data} names, or else the one called as that key is. */
    int[] required(String key, List<String> given) {
        return (given.isEmpty() ? List.of(key) : given)
                .stream().mapToInt(name -> find(key, name)).toArray();
    }

    /** Likewise, but none if the key names none and there is no such column. */
    int[] optional(String key, List<String> given) {
        return given.isEmpty() && !has(key) ? new int[0] : required(key, given);
    }

    /** Likewise for a single column, or -1. */
    int optional(String key, Optional<String> given) {
        return IntStream.of(optional(key, given.stream().toList())).findFirst().orElse(-1);
    }

    /** The usual column of next observations goes only with the usual one of observations. */
    int[] nextObservation() {
        boolean usual = settings.observation().stream().map(Table::fold).allMatch(RecordingColumns.OBSERVATION::equals);
        return usual || !settings.nextObservation().isEmpty()
                ? optional(RecordingColumns.NEXT_OBSERVATION, settings.nextObservation())
                : new int[0];
    }

    /** Does {@code job} with a cell of the present row. An {@link IllegalArgumentException} becomes a refusal. */
    void with(int column, Consumer<@Nullable Object> job) {
        try {
            job.accept(table.cell(column));
        } catch (IllegalArgumentException e) {
            throw refusal(column, String.valueOf(e.getMessage()));
        }
    }

    InvalidInputException refusal(int column, String problem) {
        return new InvalidInputException(place() + ": the column " + name(column) + " " + problem + ".");
    }

    InvalidInputException refusal(String problem) {
        return new InvalidInputException(path + ": " + problem + ".");
    }

    String place() {
        return path + ", " + table.place();
    }

    @Override
    public void close() {
        table.close();
    }

    /** Passes on each number and each word in a cell. Truth values are the numbers 1 and 0. */
    static void flatten(@Nullable Object cell, DoubleConsumer numbers, Consumer<String> words) {
        switch (cell) {
            case null -> throw new IllegalArgumentException("has a missing value");
            case Number number -> numbers.accept(finite(number.doubleValue()));
            case Boolean flag -> numbers.accept(flag ? 1 : 0);
            case double[] all -> {
                for (double number : all) {
                    numbers.accept(finite(number));
                }
            }
            case byte[] all -> {
                for (byte number : all) {
                    numbers.accept(Byte.toUnsignedInt(number));
                }
            }
            case List<?> items -> items.forEach(item -> flatten(item, numbers, words));
            case String word -> words.accept(word);
            default ->
                throw new IllegalArgumentException(
                        "holds fields, which need an environment with a record of the same names");
        }
    }

    /** What a word for true or false stands for. */
    static Optional<Boolean> truth(String word) {
        return Optional.ofNullable(TRUTHS.get(Table.fold(word)));
    }

    static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private static double finite(double number) {
        if (!Float.isFinite((float) number)) {
            throw new IllegalArgumentException("holds " + number + ", which is not a finite 32-bit float");
        }
        return number;
    }

    private int find(String key, String name) {
        List<String> among = names.contains(name) ? names : folded;
        String sought = names.contains(name) ? name : Table.fold(name);
        int column = among.indexOf(sought);
        if (column < 0) {
            String listed = names.stream()
                    .limit(MOST_LISTED)
                    .map(each -> Ascii.truncate(each, 60, "..."))
                    .collect(Collectors.joining(", "));
            throw new InvalidInputException(path + " has no column " + name + ". Its columns are " + listed
                    + (names.size() > MOST_LISTED ? " and more" : "") + ". Name the right "
                    + (key.matches(".*observation|action.*") ? "ones" : "one") + " with data." + key + ".");
        }
        if (column != among.lastIndexOf(sought)) {
            throw refusal("there are two columns called " + name);
        }
        table.want(column);
        return column;
    }
}
