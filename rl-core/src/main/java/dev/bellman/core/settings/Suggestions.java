package dev.bellman.core.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the names that a mistyped one was probably meant to be. */
public final class Suggestions {
    private static final int MOST = 3;
    private static final int LONGEST = 80;

    private Suggestions() {}

    /** "Did you mean ...?" with the nearest of {@code names}; or {@code otherwise}, if none is near. */
    public static String nearest(String typed, Collection<String> names, String otherwise) {
        String wanted = StringUtils.left(typed, LONGEST).toLowerCase(Locale.ROOT);
        Map<String, Integer> distances = new TreeMap<>();
        names.forEach(name -> distances.put(name, distance(wanted, name.toLowerCase(Locale.ROOT))));
        int least = distances.values().stream().min(Comparator.naturalOrder()).orElse(Integer.MAX_VALUE);
        if (least > Math.max(2, wanted.length() / 3)) {
            return otherwise;
        }
        return distances.entrySet().stream()
                .filter(entry -> entry.getValue() == least)
                .limit(MOST)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" or ", "Did you mean ", "?"));
    }

    /** The user's text in quotes, shortened if it is long. */
    public static String quote(String typed) {
        return "'" + StringUtils.abbreviate(typed, LONGEST) + "'";
    }

    /** The edits from {@code typed} to the name or to a dotted tail of it; a part of a name counts as near. */
    private static int distance(String typed, String name) {
        int edits = LevenshteinDistance.getDefaultInstance().apply(typed, name);
        boolean part = typed.length() > 2 && (name.contains(typed) || (name.length() > 2 && typed.startsWith(name)));
        int whole = part ? Math.min(edits, 2) : edits;
        return name.contains(".") ? Math.min(whole, distance(typed, name.substring(name.indexOf('.') + 1))) : whole;
    }
}
