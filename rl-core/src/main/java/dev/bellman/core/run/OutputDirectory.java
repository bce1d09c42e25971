package dev.bellman.core.run;

import java.nio.file.Path;

/** Where a run is stored. */
public sealed interface OutputDirectory {
    /** Nowhere: the run lives in memory alone. */
    record Nowhere() implements OutputDirectory {}

    /** A folder that is missing or empty. */
    record Folder(Path path) implements OutputDirectory {}

    /** A new folder in {@code parent}, named for the algorithm and the environment. */
    record Inside(Path parent) implements OutputDirectory {}
}
