package dev.bellman.pipeline;

import dev.bellman.store.log.Episodes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a run's logs back. */
public final class Logs {
    private Logs() {}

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
