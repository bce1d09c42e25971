package dev.bellman.report;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligns cells of text in columns. */
public final class TextTable {
    private TextTable() {}

    /** A user's text without the line breaks and other control characters that would break a table. */
    public static String oneLine(String text) {
        return CharMatcher.javaIsoControl().collapseFrom(text, ' ');
    }

    /** A line for each row. The first {@code leftAligned} columns are aligned left, and any others right. */
    public static Stream<String> lines(List<List<String>> rows, int leftAligned) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> i < leftAligned
                                ? Strings.padEnd(row.get(i), widths[i], ' ')
                                : Strings.padStart(row.get(i), widths[i], ' '))
                        .collect(Collectors.joining("  "))
                        .stripTrailing());
    }
}
