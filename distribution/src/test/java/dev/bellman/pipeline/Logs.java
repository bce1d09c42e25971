package dev.bellman.pipeline;

import dev.bellman.store.RunFolder;
import dev.bellman.store.log.Episodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads a run's logs back. */
public final class Logs {
    private Logs() {}

    /** The hash of a finished run's last weights. */
    static String weights(Path run) {
        return new RunFolder(run)
                .readSummary()
                .orElseThrow()
                .required("weights_sha256")
                .toString();
    }

    /** Leaves in {@code copy} what a kill would leave of the run. */
    static void copy(Path run, Path copy) throws IOException {
        try (Stream<Path> files = Files.walk(run)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(run.relativize(file)));
            }
        }
    }

    /** Every logged episode, as text. */
    public static List<String> episodes(Path run) {
        List<String> rows = new ArrayList<>();
        Episodes.read(
                run,
                (step, copy, score, length, truncated) ->
                        rows.add(List.of(step, copy, score, length, truncated).toString()));
        return rows;
    }
}
