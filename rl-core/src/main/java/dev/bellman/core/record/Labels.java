package dev.bellman.core.record;

import dev.bellman.core.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** What a log calls the values 0, 1, 2 and so on of a choice. A label may be a number, which then stands for its place in the list. */
final class Labels {
    static final Labels NONE = new Labels(List.of());

    private final List<String> words;
    /** NaN where a label is no number. */
    private final double[] numbers;

    private final boolean hasNumbers;

    Labels(List<String> labels) {
        words = labels.stream().map(Table::fold).toList();
        numbers = words.stream()
                .mapToDouble(word -> word.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?")
                        ? Double.parseDouble(word)
                        : Double.NaN)
                .toArray();
        hasNumbers = !Arrays.stream(numbers).allMatch(Double::isNaN);
    }

    boolean isEmpty() {
        return words.isEmpty();
    }

    boolean hasNumbers() {
        return hasNumbers;
    }

    /** The log may hold the number as a 32-bit float. */
    OptionalInt indexOf(double number) {
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] == number) {
                return OptionalInt.of(i);
            }
        }
        return IntStream.range(0, numbers.length)
                .filter(i -> (float) numbers[i] == number)
                .findFirst();
    }

    /** A word for true or false finds any label that means the same, and with no labels is 1 or 0. */
    OptionalInt indexOf(String word) {
        int index = words.indexOf(Table.fold(word));
        if (index >= 0) {
            return OptionalInt.of(index);
        }
        Optional<Boolean> truth = LogFile.truth(word);
        if (truth.isEmpty()) {
            return OptionalInt.empty();
        }
        return isEmpty()
                ? OptionalInt.of(truth.get() ? 1 : 0)
                : IntStream.range(0, words.size())
                        .filter(i -> LogFile.truth(words.get(i)).equals(truth))
                        .findFirst();
    }

    @Override
    public String toString() {
        return String.join(", ", words);
    }
}
