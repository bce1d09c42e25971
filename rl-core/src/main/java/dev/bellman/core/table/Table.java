package dev.bellman.core.table;

import com.google.common.base.CharMatcher;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Shape;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a file's rows. A cell is null, a {@code Number}, a {@code Boolean}, a {@code String}, a {@code byte[]}, a
 * {@code double[]}, or a {@code List} or a {@code Map} of cells. A damaged file is an {@link InvalidInputException}, and a cell that
 * cannot be read an {@link IllegalArgumentException} whose message goes on from "the column X".
 */
public interface Table extends AutoCloseable {
    List<String> names();

    /** Says before the first row that a column will be read. */
    default void want(int column) {}

    /** Moves to the next row, if there is one. */
    boolean next();

    @Nullable
    Object cell(int column);

    /** A cell as a name, which is compared and not computed with. Empty if it is missing. */
    default String text(int column) {
        Object cell = cell(column);
        return cell instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(cell, "");
    }

    /** Refuses flat cells whose metadata says that their numbers lie in another order than those of {@code shape}. */
    default void requireLayout(int column, Shape shape) {}

    /** The present row, as the program that wrote the file numbers it. */
    String place();

    @Override
    void close();

    /** The form in which names and words are compared: people vary their letter case and what stands between words. */
    static String fold(String name) {
        return CharMatcher.whitespace()
                .trimAndCollapseFrom(Normalizer.normalize(name, Normalizer.Form.NFKC), '_')
                .toLowerCase(Locale.ROOT);
    }
}
