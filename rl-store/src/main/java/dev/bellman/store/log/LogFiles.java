package dev.bellman.store.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The three logs of a run, open for appending. */
record LogFiles(ArrowLog episodes, ArrowLog metrics, EventFile events) implements Closeable {
    /** The number of bytes of each log that a checkpoint covers. */
    record Marks(long episodes, long metrics, long events) {
        static final Marks START = new Marks(0, 0, 0);
    }

    static LogFiles open(Path folder, Marks keep) throws IOException {
        List<Closeable> opened = new ArrayList<>();
        try {
            ArrowLog episodes = new ArrowLog(folder.resolve(Episodes.FILE), Episodes.columns(), keep.episodes());
            opened.add(episodes);
            ArrowLog metrics = new ArrowLog(folder.resolve(Metrics.FILE), Metrics.columns(), keep.metrics());
            opened.add(metrics);
            return new LogFiles(episodes, metrics, new EventFile(folder, keep.events(), Metrics.lastStep(folder) + 1));
        } catch (IOException | RuntimeException e) {
            for (Closeable file : opened) {
                file.close();
            }
            throw e;
        }
    }

    Marks force() throws IOException {
        return new Marks(episodes.force(), metrics.force(), events.force());
    }

    void finish() throws IOException {
        episodes.finish();
        metrics.finish();
    }

    @Override
    public void close() throws IOException {
        try (episodes;
                metrics) {
            events.close();
        }
    }
}
