package dev.bellman.api.space;

import java.util.List;
import java.util.Map;

/**
 * A space that can also hold actions.
 *
 * @param <T> the Java type of one action
 */
public sealed interface ActionSpace<T> extends Space<T> permits Discrete, Box, RecordSpace {
    /**
     * The space of a record of enums, booleans, numbers with a {@link Range}, and {@link Pick picks}. Throws
     * {@link dev.bellman.api.InvalidInputException} with the path of a component that cannot be used.
     */
    static <T extends Record> RecordSpace<T> of(Class<T> type) {
        return RecordSpace.of(type).asActions();
    }

    /** The same kind of space with no record class. */
    static RecordSpace<Map<String, Object>> of(List<Field> fields) {
        return RecordSpace.of(fields).asActions();
    }
}
