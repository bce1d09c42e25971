package dev.bellman.store.log;

import dev.bellman.api.BellmanException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.store.Failures;
import dev.bellman.store.log.LogFiles.Marks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Logs a run's episodes and metrics. One thread at a time calls it, and the files are written on another. After a failed write
 * nothing more is written, and later calls throw a {@link BellmanException}.
 */
public final class RunLog implements Stateful, AutoCloseable {
    // A disk that cannot keep up slows training rather than fills the heap.
    private static final int MAX_QUEUED = 16;

    private interface Write {
        void to(LogFiles files) throws IOException;
    }

    private final Path folder;
    private final Episodes episodes = new Episodes();
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("bellman-log").daemon().factory());
    private final Deque<CompletableFuture<Void>> queued = new ArrayDeque<>();
    private boolean used;
    private boolean failed;
    // These two belong to the writer while anything is queued.
    private @Nullable LogFiles files;
    private Marks marks = Marks.START;

    private RunLog(Path folder) {
        this.folder = folder;
    }

    /** Touches no file yet. Unless a checkpoint is restored next, the logs start empty. */
    public static RunLog open(Path runFolder) {
        return new RunLog(runFolder);
    }

    /** Whether a table is still a stream, because the run is training or was killed. */
    public static boolean isUnfinished(Path runFolder) throws IOException {
        return ArrowLog.isUnfinished(runFolder.resolve(Episodes.FILE))
                || ArrowLog.isUnfinished(runFolder.resolve(Metrics.FILE));
    }

    /** Turns the streams of a killed run into Arrow files with the same rows. The caller holds the run's lock. */
    public static void finish(Path runFolder) throws IOException {
        finish(runFolder.resolve(Episodes.FILE), Episodes.columns());
        finish(runFolder.resolve(Metrics.FILE), Metrics.columns());
    }

    private static void finish(Path table, List<Field> columns) throws IOException {
        if (ArrowLog.isUnfinished(table)) {
            try (ArrowLog log = new ArrowLog(table, columns, Long.MAX_VALUE)) {
                log.finish();
            }
        }
    }

    /** Logs an episode of one environment copy that ended at agent step {@code step}. */
    public void episode(long step, int copy, double episodeReturn, int length, boolean truncated) {
        if (episodes.add(step, copy, episodeReturn, length, truncated)) {
            flushEpisodes();
        }
    }

    /** Logs a value for each TensorBoard tag, and sends all that was logged so far on its way to the files. */
    public void metrics(long step, double seconds, Map<String, Double> byTag) {
        flushEpisodes();
        if (!byTag.isEmpty()) {
            Map<String, Double> sorted = new TreeMap<>(byTag);
            submit(open -> {
                open.metrics().append(sorted.size(), Metrics.buffers(step, seconds, sorted));
                open.events().append(step, sorted);
            });
        }
    }

    /** Saving forces the logs to disk. Restoring cuts them back to where they were then. */
    @Override
    public void sync(State state) {
        flushEpisodes();
        if (!state.restoring()) {
            submit(open -> marks = open.force());
        }
        awaitWrites();
        marks = new Marks(
                state.sync("episodes_bytes", marks.episodes()),
                state.sync("metrics_bytes", marks.metrics()),
                state.sync("events_bytes", marks.events()));
        if (state.restoring()) {
            closeFiles();
            submit(_ -> {});
            awaitWrites();
        }
    }

    /** Leaves the tables in Arrow's file format. The logs of an earlier run stay as they are if nothing was logged. */
    @Override
    public void close() {
        if (writer.isShutdown()) {
            return;
        }
        try {
            if (!failed && (used || episodes.rows() > 0 || !Files.exists(folder.resolve(Episodes.FILE)))) {
                flushEpisodes();
                submit(LogFiles::finish);
                awaitWrites();
            }
        } finally {
            writer.close();
            closeFiles();
        }
    }

    private void flushEpisodes() {
        int rows = episodes.rows();
        if (rows > 0) {
            List<ByteBuffer> buffers = episodes.drain();
            submit(open -> open.episodes().append(rows, buffers));
        }
    }

    private void submit(Write write) {
        while (queued.size() >= MAX_QUEUED
                || (!queued.isEmpty() && queued.getFirst().isDone())) {
            awaitOldest();
        }
        used = true;
        // Chained, so that nothing is written behind a gap.
        CompletableFuture<Void> last = queued.isEmpty() ? CompletableFuture.completedFuture(null) : queued.getLast();
        queued.add(last.thenRunAsync(() -> perform(write), writer));
    }

    private void perform(Write write) {
        try {
            if (files == null) {
                files = LogFiles.open(folder, marks);
            }
            write.to(files);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void awaitWrites() {
        while (!queued.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        try {
            queued.getFirst().join();
            queued.removeFirst();
        } catch (CompletionException e) {
            failed = true;
            throw e.getCause() instanceof BellmanException cause ? cause : e;
        }
    }

    private void closeFiles() {
        try {
            if (files != null) {
                files.close();
            }
            files = null;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private BellmanException failure(IOException cause) {
        return new BellmanException("Cannot write the logs in " + folder + ": " + Failures.reason(cause), cause);
    }
}
