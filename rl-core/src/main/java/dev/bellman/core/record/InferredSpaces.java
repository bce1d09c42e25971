package dev.bellman.core.record;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.core.table.Table;
import dev.bellman.core.table.Tables;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The spaces that a log shows, where there is no environment to ask.
 *
 * @param actionLabels the word for each discrete action, if they are words
 */
public record InferredSpaces(Spaces spaces, List<String> actionLabels) {
    private static final int MOST_STATES = 4096;
    private static final int MOST_CHOICES = 64;
    private static final int MOST_WORDS = 256;
    private static final int MOST_NUMBERS = 4096;
    /** Beyond this a 32-bit float skips whole numbers. */
    private static final int LARGEST_WHOLE = 1 << 24;

    /** A sweep resolves many settings on one log, and each would read all of it. */
    private static final Cache<List<Object>, InferredSpaces> KNOWN =
            CacheBuilder.newBuilder().maximumSize(8).build();

    /** Reads the whole log, unless it has been read as it is now. */
    public static InferredSpaces of(Path log, DataSettings settings) {
        List<Path> files = Tables.files(log);
        List<Object> key = List.of(
                settings,
                files.stream()
                        .map(Path::toFile)
                        .map(file -> List.of(file, file.length(), file.lastModified()))
                        .toList());
        return KNOWN.asMap().computeIfAbsent(key, _ -> scan(log, files, settings));
    }

    private static InferredSpaces scan(Path log, List<Path> files, DataSettings settings) {
        List<Values> observations = new ArrayList<>();
        List<Values> actions = new ArrayList<>();
        List<Values> masks = new ArrayList<>();
        for (Path path : files) {
            try (LogFile file = new LogFile(path, settings, Stream.empty())) {
                List<Runnable> readers = new ArrayList<>();
                int[] seen = file.required(RecordingColumns.OBSERVATION, settings.observation());
                bind(file, seen, RecordingColumns.OBSERVATION, settings.observation(), observations, readers);
                int[] next = file.nextObservation();
                if (next.length == seen.length) {
                    bind(file, next, RecordingColumns.OBSERVATION, settings.observation(), observations, readers);
                }
                bind(
                        file,
                        file.required(RecordingColumns.ACTION, settings.action()),
                        RecordingColumns.ACTION,
                        settings.action(),
                        actions,
                        readers);
                bind(
                        file,
                        file.optional(RecordingColumns.ACTION_MASK, settings.actionMask()),
                        RecordingColumns.ACTION_MASK,
                        settings.actionMask(),
                        masks,
                        readers);
                while (file.table().next()) {
                    readers.forEach(Runnable::run);
                }
            }
        }
        if (actions.getFirst().low.length == 0) {
            throw new InvalidInputException(log + " holds no transitions");
        }
        Stream.concat(observations.stream(), actions.stream()).forEach(Values::requireOneKind);
        List<String> labels = actions.size() == 1 && settings.actionLabels().isEmpty()
                ? actions.getFirst().labels()
                : settings.actionLabels();
        int maskWidth = masks.stream().mapToInt(column -> column.low.length).sum();
        ActionSpace<?> actionSpace = actions(actions, labels, settings.continuous());
        boolean masked = maskWidth > 0 && actionSpace instanceof Discrete;
        return new InferredSpaces(
                new Spaces(observations(observations), masked ? new Discrete(maskWidth) : actionSpace, masked), labels);
    }

    private static void bind(
            LogFile file, int[] columns, String key, List<String> names, List<Values> all, List<Runnable> readers) {
        for (int i = 0; i < columns.length; i++) {
            if (all.size() == i) {
                all.add(new Values(names.isEmpty() ? key : names.get(i)));
            }
            int column = columns[i];
            Values values = all.get(i);
            Function<String, InvalidInputException> refusal = problem -> file.refusal(column, problem);
            readers.add(() -> file.with(column, cell -> values.add(cell, refusal)));
        }
    }

    private static Space<?> observations(List<Values> columns) {
        if (columns.size() == 1 && columns.getFirst().isIndex(MOST_STATES)) {
            return new Discrete((int) columns.getFirst().high[0] + 1);
        }
        if (columns.stream().allMatch(column -> column.words.isEmpty())) {
            return Box.unbounded(
                    columns.stream().mapToInt(column -> column.low.length).sum());
        }
        return Space.of(columns.stream()
                .map(column -> !column.words.isEmpty()
                        ? new Field.Category(column.name, column.labels())
                        : column.low.length == 1
                                ? Field.number(column.name)
                                : Field.numbers(column.name, column.low.length))
                .toList());
    }

    private static ActionSpace<?> actions(List<Values> columns, List<String> labels, Optional<Boolean> continuous) {
        if (columns.size() == 1 && !labels.isEmpty()) {
            return new Discrete(labels.size());
        }
        int most = continuous.map(real -> real ? 0 : ActionParts.MOST_CHOICES).orElse(MOST_CHOICES);
        if (columns.size() == 1 && columns.getFirst().isIndex(most)) {
            return new Discrete((int) columns.getFirst().high[0] + 1);
        }
        List<Field> fields =
                columns.stream().flatMap(column -> column.actionFields(most)).toList();
        List<Field.Numbers> reals = fields.stream()
                .flatMap(field ->
                        field instanceof Field.Numbers range && !range.whole() ? Stream.of(range) : Stream.empty())
                .toList();
        if (!reals.isEmpty() && continuous.equals(Optional.of(false))) {
            throw new InvalidInputException("data.continuous is false, but the column "
                    + reals.getFirst().name() + " holds fractions or spans more than " + most
                    + " values. List them with data.action_labels.");
        }
        return reals.size() < fields.size()
                ? ActionSpace.of(fields)
                : Box.of(
                        Floats.toArray(reals.stream().map(Field.Numbers::min).toList()),
                        Floats.toArray(reals.stream().map(Field.Numbers::max).toList()));
    }

    /** What one column has held so far. */
    private static final class Values {
        final String name;
        /** The first spelling of each word, by its folded form. */
        final Map<String, String> words = new TreeMap<>();

        private final Map<String, String> truths = new TreeMap<>();
        double[] low = {};
        double[] high = {};
        private boolean whole = true;
        private int width;
        private long numbers;
        private long texts;
        private @Nullable InvalidInputException firstNumber;
        private @Nullable InvalidInputException firstWord;

        Values(String name) {
            this.name = name;
        }

        void add(@Nullable Object cell, Function<String, InvalidInputException> refusal) {
            int before = low.length;
            width = 0;
            LogFile.flatten(cell, number -> add(number, refusal), word -> add(word, refusal));
            if (width == 0 || (before > 0 && width != before)) {
                throw new IllegalArgumentException("has " + width + " values where earlier rows have " + before);
            }
        }

        private void add(String word, Function<String, InvalidInputException> refusal) {
            Optional<Boolean> truth = LogFile.truth(word);
            if (truth.isPresent()) {
                widen(truth.get() ? 1 : 0);
                truths.putIfAbsent(Table.fold(word), word);
                return;
            }
            widen(0);
            if (texts++ == 0) {
                firstWord = refusal.apply("holds " + Suggestions.quote(word) + ", where other rows have numbers");
            }
            words.putIfAbsent(Table.fold(word), word);
            if (words.size() > MOST_WORDS) {
                throw numbers > 0
                        ? Objects.requireNonNull(firstWord)
                        : refusal.apply("holds " + Suggestions.quote(word)
                                + ", which is no number, and has too many such words to be a category: over "
                                + MOST_WORDS);
            }
        }

        private void add(double number, Function<String, InvalidInputException> refusal) {
            widen(number);
            if (numbers++ == 0) {
                firstNumber =
                        refusal.apply("holds the number " + LogFile.plain(number) + ", where other rows have words");
            }
        }

        private void widen(double number) {
            if (width == low.length) {
                if (width == MOST_NUMBERS) {
                    throw new IllegalArgumentException(
                            "has over " + MOST_NUMBERS + " values. Name the environment, which knows their shape");
                }
                low = Doubles.concat(low, new double[] {number});
                high = Doubles.concat(high, new double[] {number});
            }
            low[width] = Math.min(low[width], number);
            high[width] = Math.max(high[width], number);
            whole &= number == Math.rint(number) && Math.abs(number) <= LARGEST_WHOLE;
            width++;
        }

        void requireOneKind() {
            if (firstNumber != null && firstWord != null) {
                throw numbers < texts ? firstNumber : firstWord;
            }
        }

        /** Beside other words, yes and no are words too. */
        List<String> labels() {
            Map<String, String> all = new TreeMap<>(words);
            all.putAll(words.isEmpty() ? Map.of() : truths);
            return List.copyOf(all.values());
        }

        boolean isIndex(int limit) {
            return words.isEmpty() && whole && low.length == 1 && low[0] >= 0 && high[0] < limit;
        }

        Stream<Field> actionFields(int mostChoices) {
            if (!words.isEmpty()) {
                return Stream.of(new Field.Category(name, labels()));
            }
            return IntStream.range(0, low.length).mapToObj(i -> {
                String own = low.length == 1 ? name : name + "_" + i;
                return whole && high[i] - low[i] < mostChoices
                        ? Field.whole(own, (int) low[i], (int) high[i])
                        : Field.real(
                                own, rounded(low[i], i, RoundingMode.FLOOR), rounded(high[i], i, RoundingMode.CEILING));
            });
        }

        /** Outwards, to about a hundredth of the range, so that logs of one task agree on its bounds. */
        private double rounded(double bound, int element, RoundingMode mode) {
            double range = high[element] - low[element];
            return range == 0
                    ? bound
                    : new BigDecimal(Float.toString((float) bound))
                            .setScale(1 - (int) Math.floor(Math.log10(range)), mode)
                            .doubleValue();
        }
    }
}
