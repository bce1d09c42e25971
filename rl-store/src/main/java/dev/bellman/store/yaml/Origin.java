package dev.bellman.store.yaml;

import java.nio.file.Path;

/**
 * Where a value was written.
 *
 * @param place for messages: "run.yaml, line 3", say
 * @param folder what a relative path in the value starts from
 */
public record Origin(String place, Path folder) {
    /** An origin that is not a file, so that its paths start from the working directory. */
    public static Origin of(String place) {
        return new Origin(place, Path.of(""));
    }

    @Override
    public String toString() {
        return place;
    }
}
