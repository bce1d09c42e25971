package dev.bellman.core.settings;

import java.math.BigDecimal;

/** Numbers as settings write them: decimal, with an exponent or underscores if that helps. */
public final class Numerals {
    private static final int LONGEST = 100;

    private Numerals() {}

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
