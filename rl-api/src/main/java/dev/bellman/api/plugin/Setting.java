package dev.bellman.api.plugin;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a component of a settings record. Its key is its name in snake case.
 *
 * <p>The types are {@code int}, {@code long}, {@code double}, {@code boolean}, {@code String}, {@code Path}, enums
 * (written in lower case, with hyphens), {@link dev.bellman.api.Schedule}, a {@code List} or {@code Optional} of one of
 * these, and other settings records, whose keys nest. A {@code Map<String, Object>} takes any keys, nested ones with dots, and
 * holds each value as it was written: text, a list or null. A rule between components belongs in the record's constructor, which
 * throws {@link IllegalArgumentException} with a message for the user.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
    /**
     * The default, in YAML. Empty means absent for an {@code Optional}, and required otherwise. For a nested record it is
     * a mapping that overrides some of that record's own defaults, or empty.
     */
    String value() default "";

    /**
     * For a key that a later release added: its value, in YAML, in a run or policy that was stored without it, so that this
     * goes on as it was. Empty means the default.
     */
    String ifNotStored() default "";

    /** What the setting does, in a sentence. */
    String doc();

    /** The least value of a number, of each number in a list, or of both ends of a schedule. */
    double min() default Double.NEGATIVE_INFINITY;

    /** The greatest value, likewise. */
    double max() default Double.POSITIVE_INFINITY;

    /**
     * Whether a {@code String} may be a file's name. If it comes from a settings file and names a file beside that one, it
     * becomes that file's path, as a relative {@code Path} always does.
     */
    boolean mayNameFile() default false;
}
