package dev.bellman.core.settings;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers as settings write them: decimal, with an exponent or underscores if that helps. */
public final class Numerals {
    private static final int LONGEST = 100;

    /** 100.000 is a hundred thousand in much of the world, and a hundred in the rest. */
    private static final Pattern POINT_GROUPED = Pattern.compile("[+-]?0*[1-9]\\d*(\\.\\d{3})+");

    /** A number that people read in two ways. The message says how to write each. */
    static final class AmbiguousException extends IllegalArgumentException {
        private AmbiguousException(String text) {
            super(Suggestions.quote(text) + " is ambiguous, since a point may mark thousands or decimals. Write a whole"
                    + " number without one, as in " + Suggestions.quote(text.replace('.', '_')));
        }
    }

    private Numerals() {}

    /** A number for people: to four significant digits, but with all of its whole part. */
    public static String brief(double value) {
        if (!Double.isFinite(value) || Math.abs(value) >= 1000) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    /** Like {@link #read}, where a whole number is expected: it also refuses points that may mark thousands. */
    public static BigDecimal readUnambiguous(String text) {
        if (text.length() <= LONGEST
                && POINT_GROUPED.matcher(text.strip().replace("_", "")).matches()) {
            throw new AmbiguousException(text.strip());
        }
        return read(text);
    }

    /** Throws an {@link IllegalArgumentException} that quotes the text if it is no number, or too large for a double. */
    public static BigDecimal read(String text) {
        try {
            if (text.length() <= LONGEST) {
                BigDecimal number = new BigDecimal(text.strip().replace("_", ""));
                if (Double.isFinite(number.doubleValue())) {
                    return number;
                }
            }
        } catch (NumberFormatException _) {
            // Its message is about the parser.
        }
        throw new IllegalArgumentException(Suggestions.quote(text) + " is not a number");
    }
}
