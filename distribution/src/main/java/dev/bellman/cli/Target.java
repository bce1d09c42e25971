package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.store.RunFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A file that a command was asked to write. */
final class Target {
    private static final Pattern OWN_FILE = Pattern.compile(
            "config\\.yaml|summary\\.json|(episodes|metrics|policy|policy-last)\\.arrow", Pattern.CASE_INSENSITIVE);

    private Target() {}

    /** Refuses a folder, a place whose folder is missing, and the files that a run cannot do without. */
    static void check(Path file, String option) {
        Path folder = file.toAbsolutePath().resolveSibling("");
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new InvalidInputException(option + " needs a file, and " + file + " is not one");
        }
        if (!Files.isDirectory(folder)) {
            throw new InvalidInputException(option + " cannot write " + file + ": there is no folder " + folder);
        }
        if (Files.exists(new RunFolder(folder).config())
                && OWN_FILE.matcher(String.valueOf(file.getFileName())).matches()) {
            throw new InvalidInputException(
                    option + " would replace the run's own " + file.getFileName() + "; choose another name");
        }
    }
}
