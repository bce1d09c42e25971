package dev.bellman.env.frozenlake;

import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the value of {@code env.map}. */
final class Maps {
    static final int MAX_CELLS = 2_000_000;
    static final int MAX_FILE_BYTES = 8_000_000;

    private static final Pattern GAPS = Pattern.compile("[\\h,;\\x{FEFF}]+");
    private static final Pattern QUOTES = Pattern.compile("[\"']");
    private static final Pattern EMPTY_CELL = Pattern.compile("\\p{L} *+([,;\\t]) *+\\1[\\h,;]*+\\p{L}");
    private static final Pattern IN_LINE = Pattern.compile("[SFHGsfhg\\h,;]*+|(?s:.*\\R.*)");

    private final String origin;
    private final StringBuilder letters = new StringBuilder();
    private int columns;
    private int line;

    private Maps(String origin) {
        this.origin = origin;
    }

    static Lake read(String value) {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "4x4" -> Lake.SMALL;
            case "8x8" -> Lake.LARGE;
            default ->
                IN_LINE.matcher(value).matches()
                        ? new Maps("env.map").parse(value)
                        : new Maps(value).parse(text(value));
        };
    }

    private static String text(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new InvalidInputException(file + ": a map's file may hold at most " + MAX_FILE_BYTES + " bytes");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new InvalidInputException(
                    "env.map: '" + file + "' is not 4x4, 8x8 or rows of S, F, H and G, and there is no such file", e);
        } catch (IOException e) {
            throw new InvalidInputException("env.map: cannot read " + file + " (" + e + ")", e);
        }
    }

    private Lake parse(String text) {
        text.lines().forEachOrdered(this::addLine);
        if (letters.indexOf("S") < 0) {
            throw new InvalidInputException(origin + ": the map has no start, S");
        }
        if (letters.indexOf("G") < 0) {
            throw new InvalidInputException(origin + ": the map has no goal, G");
        }
        return new Lake(letters.toString(), columns);
    }

    /** Gaps between single letters only space a row out; gaps between words part rows. */
    private void addLine(String quoted) {
        line++;
        String text = QUOTES.matcher(quoted).replaceAll("");
        if (GAPS.splitAsStream(text).allMatch(word -> word.length() <= 1)) {
            // Closing the gap would move the cells after it to other columns.
            if (EMPTY_CELL.matcher(text).find()) {
                throw refusal("a cell is empty; write F for frozen ground");
            }
            addRow(GAPS.matcher(text).replaceAll(""));
        } else {
            GAPS.splitAsStream(text).forEachOrdered(this::addRow);
        }
    }

    private void addRow(String row) {
        if (row.isEmpty()) {
            return;
        }
        if (letters.length() + row.length() > MAX_CELLS) {
            throw refusal("a map may have at most " + MAX_CELLS + " cells");
        }
        for (int i = 0; i < row.length(); i++) {
            char letter = Character.toUpperCase(row.charAt(i));
            if (Lake.LETTERS.indexOf(letter) < 0) {
                throw refusal(describe(row.codePointAt(i)) + " is not S (start), F (frozen), H (hole) or G (goal)");
            }
            letters.append(letter);
        }
        if (columns == 0) {
            columns = row.length();
        } else if (row.length() != columns) {
            throw refusal("this row has " + row.length() + " cells, but the first has " + columns);
        }
    }

    private static String describe(int character) {
        return character > ' ' && character <= '~'
                ? "'" + (char) character + "'"
                : "a map is plain UTF-8 text, and U+%04X".formatted(character);
    }

    private InvalidInputException refusal(String reason) {
        return new InvalidInputException(origin + ", line " + line + ": " + reason);
    }
}
