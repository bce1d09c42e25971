package dev.bellman.core.run;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.loop.RecentEpisodes;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Json;
import dev.bellman.store.RunFolder;
import dev.bellman.store.RunLock;
import dev.bellman.store.log.RunLog;
import dev.bellman.store.yaml.YamlText;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a run does around learning, for a loop that a simulator owns: it counts, tells the listeners and fills the folder. */
public final class SessionRun implements AutoCloseable {
    private static final long NANOS_BETWEEN_PROGRESS = 100_000_000;
    private static final double SECONDS_BETWEEN_POLICIES = 60;

    private record Stored(RunLock lock, RunLog log) {}

    private final LearnerState learning;
    private final Listeners listeners;
    private final BooleanSupplier interrupted;
    private final RecentEpisodes recent = new RecentEpisodes();
    private final long began = System.nanoTime();
    private final @Nullable Stored stored;
    private long lastStep;
    private long steps;
    private long heard = began;
    private double savedSeconds;
    private boolean ended;

    /** {@code lastStep} is {@link Long#MAX_VALUE} if only the caller or a listener ends training. */
    public SessionRun(Runner runner, LearnerState learning, Optional<Path> out, long lastStep) {
        this.learning = learning;
        this.listeners = new Listeners(runner.listeners());
        this.interrupted = runner.interrupted();
        this.lastStep = lastStep;
        this.stored = out.map(path -> new Stored(RunLock.create(path), RunLog.open(path)))
                .orElse(null);
        AgentConfig agentConfig = learning.model().agentConfig();
        NetworkBackend backend = learning.model().backend();
        try {
            if (stored != null) {
                AtomicFile.write(stored.lock().folder().config(), YamlText.write(agentConfig.plain()));
                listeners.add(new ProgressLog(stored.log(), () -> this.lastStep));
            }
            listeners.started(new Listener.Start(
                    agentConfig.algorithm().id() + " in a session", backend.device(), out, 0, lastStep));
            backend.notices().forEach(listeners::notice);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    public long steps() {
        return steps;
    }

    public boolean hasEnded() {
        return ended;
    }

    public void notice(String message) {
        listeners.notice(message);
    }

    /** Counts the step that the collector has recorded, and ends training if that is due. */
    public void stepped(Collector collector) {
        steps++;
        if (!collector.isPlaying(0)) {
            Episode episode = collector.episode(0, steps);
            recent.add(episode);
            listeners.episode(episode);
        }
        if (steps >= lastStep) {
            close();
        } else if (System.nanoTime() - heard >= NANOS_BETWEEN_PROGRESS) {
            pause();
        }
    }

    /** Ends training, and completes the folder. */
    @Override
    public void close() {
        if (ended) {
            return;
        }
        ended = true;
        lastStep = steps;
        try {
            Progress progress = progress();
            listeners.progress(progress);
            if (stored != null) {
                RunFolder folder = stored.lock().folder();
                savePolicy(folder);
                stored.log().close();
                AtomicFile.write(
                        folder.summary(),
                        Json.tree(Summary.ofSession(learning, progress, folder.path()))
                                        .toPrettyString() + "\n");
                PersistentRun.report(folder, listeners);
            }
        } finally {
            release();
        }
    }

    private void pause() {
        if (interrupted.getAsBoolean()) {
            close();
            throw new RunInterruptedException("Stopped at step " + steps + ".");
        }
        Progress progress = progress();
        listeners.progress(progress);
        if (stored != null && progress.seconds() - savedSeconds >= SECONDS_BETWEEN_POLICIES) {
            savePolicy(stored.lock().folder());
            savedSeconds = progress.seconds();
        }
        heard = System.nanoTime();
        if (listeners.shouldStop()) {
            close();
        }
    }

    private Progress progress() {
        return recent.progress(learning.learner(), steps, (System.nanoTime() - began) / 1e9);
    }

    private void savePolicy(RunFolder folder) {
        SavedPolicy policy = new SavedPolicy(learning.model().agentConfig(), learning.policy());
        policy.write(folder.policy());
        policy.write(folder.lastPolicy());
    }

    private void release() {
        if (stored != null) {
            try (RunLock _ = stored.lock()) {
                stored.log().close();
            }
        }
    }
}
