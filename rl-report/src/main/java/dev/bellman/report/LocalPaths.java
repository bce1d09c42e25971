package dev.bellman.report;

import java.util.regex.Pattern;

/** Keeps the folders of the machine that made a report out of it, since reports are shared. */
final class LocalPaths {
    /** The folders of an absolute path. Their names may have spaces, so only punctuation or another path ends the search. */
    private static final Pattern FOLDERS =
            Pattern.compile("(?<=^|[\\s'\"(\\[=])(?:(?:jar:)?file:/+|/|[A-Za-z]:[/\\\\]|\\\\\\\\)(?=\\S)"
                    + "(?:(?:(?![:,.;] | /)[^/\\\\\\n]){1,255}[/\\\\](?=\\S)){1,40}");

    private LocalPaths() {}

    /** The text with each absolute path cut down to its last name. */
    static String shorten(String text) {
        return FOLDERS.matcher(text).replaceAll("");
    }
}
