package dev.bellman.core.table;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.bellman.core.settings.Suggestions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the numbers in one column of a CSV file.
 *
 * @param mark the decimal mark
 * @param certain whether the settings or the file show it. If not, a number that the other mark would change is refused
 */
record CsvNumbers(char mark, boolean certain) {
    private static final CharMatcher NUMERIC =
            CharMatcher.anyOf("0123456789+-.,eE").precomputed();
    private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern FRACTION = Pattern.compile("[+-]?[\\d.,' \u00a0\u202f]*([.,])\\d+([eE][+-]?\\d+)?");
    private static final Pattern GROUPED =
            Pattern.compile("[+-]?[1-9]\\d{0,2}([.,' \u00a0\u202f])\\d{3}(\\1\\d{3})*([.,]\\d+)?");
    private static final Splitter ITEMS =
            Splitter.on(CharMatcher.anyOf("[],").or(CharMatcher.whitespace())).omitEmptyStrings();

    /** For each column, from its first cells, or else from those of the others. */
    static List<CsvNumbers> of(List<List<String>> columns, char separator, Optional<Character> given) {
        List<Optional<Character>> shown = columns.stream()
                .map(cells -> given.or(() ->
                        cells.stream().flatMap(cell -> shown(cell).stream()).findFirst()))
                .toList();
        List<Character> marks =
                shown.stream().flatMap(Optional::stream).distinct().toList();
        Optional<Character> common = marks.size() == 1 ? Optional.of(marks.getFirst()) : Optional.empty();
        return shown.stream()
                .map(own -> own.or(() -> common))
                .map(mark -> new CsvNumbers(mark.orElse(separator == ',' ? '.' : ','), mark.isPresent()))
                .toList();
    }

    /** A number, the numbers of a list in brackets as Python writes it, or else the text. */
    Object read(String text) {
        if (text.startsWith("[") && text.endsWith("]")) {
            return ITEMS.splitToStream(text)
                    .map(new CsvNumbers('.', true)::read)
                    .toList();
        }
        String signed = text.replace('\u2212', '-');
        char other = mark == '.' ? ',' : '.';
        boolean hasOther = signed.indexOf(other) >= 0;
        if (!certain && (hasOther || mark == ',') && AMBIGUOUS.matcher(signed).matches()) {
            throw new IllegalArgumentException("holds " + Suggestions.quote(text)
                    + ", whose mark may be for decimals or for thousands. Set data.decimal to point or comma");
        }
        if (!hasOther && NUMERIC.matchesAllOf(signed)) {
            return parse(signed.replace(mark, '.'), text);
        }
        Matcher grouped = GROUPED.matcher(signed);
        if (grouped.matches() && grouped.group(1).charAt(0) != mark) {
            return parse(signed.replace(grouped.group(1), "").replace(mark, '.'), text);
        }
        if (FRACTION.matcher(signed).matches()
                && certain
                && hasOther
                && shown(signed).isPresent()) {
            throw new IllegalArgumentException(
                    "holds " + Suggestions.quote(text) + ", though its decimal mark is '" + mark + "'");
        }
        return NUMERIC.matchesAllOf(signed) ? parse(signed.replace(other, '.'), text) : text;
    }

    private static Object parse(String number, String text) {
        try {
            return Double.parseDouble(number);
        } catch (NumberFormatException _) {
            return text;
        }
    }

    /** The mark of a number that can be read in one way only. */
    private static Optional<Character> shown(String cell) {
        Matcher fraction = FRACTION.matcher(cell);
        return fraction.matches()
                        && !AMBIGUOUS.matcher(cell).matches()
                        && cell.indexOf(fraction.group(1)) == fraction.start(1)
                ? Optional.of(fraction.group(1).charAt(0))
                : Optional.empty();
    }
}
