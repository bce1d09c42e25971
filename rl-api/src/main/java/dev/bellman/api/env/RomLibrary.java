package dev.bellman.api.env;

import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/** An {@link EnvironmentProvider} whose games need ROMs that the user supplies, with {@code rl roms}. */
public interface RomLibrary {
    /**
     * Keeps every ROM that it recognises in a file, an archive or a folder, and returns where, by game. Throws
     * {@link dev.bellman.api.InvalidInputException} if there is none.
     */
    SortedMap<String, Path> importRoms(Path source);

    /** The ROMs that can be played, by game. */
    SortedMap<String, Path> roms();

    /** Why each ROM that lies beside those of {@link #roms} cannot be played, by file. */
    default SortedMap<String, String> unplayable() {
        return new TreeMap<>();
    }

    /** Likewise for the ROMs that {@link #importRoms} finds in {@code source}. */
    default SortedMap<String, String> unplayable(Path source) {
        return new TreeMap<>();
    }
}
