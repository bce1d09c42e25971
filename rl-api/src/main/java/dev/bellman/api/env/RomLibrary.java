package dev.bellman.api.env;

import java.nio.file.Path;
import java.util.SortedMap;

/** An {@link EnvironmentProvider} whose games need ROMs that the user supplies, with {@code rl roms}. */
public interface RomLibrary {
    /**
     * Keeps every ROM that it recognises in a file, an archive or a folder, and returns where, by game. Throws
     * {@link dev.bellman.api.InvalidInputException} if there is none.
     */
    SortedMap<String, Path> importRoms(Path source);

    /** The ROMs that can be played, by game. */
    SortedMap<String, Path> roms();
}
