package dev.bellman.core.run;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.loop.RecentEpisodes;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.policy.StartingPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.FileInUseException;
import dev.bellman.store.Json;
import dev.bellman.store.RunFolder;
import dev.bellman.store.RunLock;
import dev.bellman.store.log.RunLog;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.YamlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a run does around learning, for a loop that a simulator owns: it counts, tells the listeners and fills the folder. */
public final class SessionRun implements AutoCloseable {
    private static final long NANOS_BETWEEN_PROGRESS = 100_000_000;

    /** The session's streams, whose state goes into its checkpoints. */
    public interface Streams extends Stateful {
        /** False while waiting a little would give a checkpoint from which a resume is exact. */
        boolean isBetweenEpisodes();

        /** Training ends: gives the learner all that it can still have. */
        void flush();

        /** Counts for the logs and the summary, by key. */
        Map<String, Long> figures();

        /** The reward of a step, averaged over about the last thousand, for streams whose episodes are long or never end. */
        OptionalDouble meanReward();
    }

    private record Stored(RunLock lock, RunLog log) {}

    private final LearnerState learning;
    private final AgentConfig config;
    private final Listeners listeners;
    private final BooleanSupplier interrupted;
    private final RecentEpisodes recent = new RecentEpisodes();
    private final CheckpointTimer checkpoints;
    private @Nullable Streams streams;
    private @Nullable Stored stored;
    private long lastStep;
    private long heard = System.nanoTime();
    private double seconds;
    private long heardSteps;
    private long savedSteps;
    private long episodes;
    private volatile long steps;
    private volatile boolean ended;

    /** {@code lastStep} is {@link Long#MAX_VALUE} if only the caller or a listener ends training. */
    public SessionRun(Runner runner, LearnerState learning, long lastStep) {
        this.learning = learning;
        this.config = learning.model().agentConfig();
        this.listeners = new Listeners(runner.listeners());
        this.interrupted = runner.interrupted();
        this.checkpoints = new CheckpointTimer(config.run().checkpoint());
        this.lastStep = lastStep;
    }

    /** Starts training, in a new folder or none, or where the session in the folder left off. */
    public void open(Streams opened, Optional<Path> out, boolean resumes) {
        streams = opened;
        Optional<RunFolder> earlier = out.filter(_ -> resumes).map(RunFolder::existing);
        if (earlier.filter(folder -> !folder.checkpoints().isEmpty()).isEmpty()) {
            earlier.ifPresent(SessionRun::requireNothingLost);
            config.run()
                    .from()
                    .ifPresent(source ->
                            listeners.notice(new StartingPolicy(source).putIn(learning.model(), learning.learner())));
            Prefill.apply(config, learning);
        }
        stored = out.map(path ->
                        new Stored(earlier.map(RunLock::open).orElseGet(() -> RunLock.create(path)), RunLog.open(path)))
                .orElse(null);
        try {
            if (stored != null) {
                earlier.ifPresent(this::restore);
                stored.lock().folder().reopen(YamlText.write(config.plain()));
                listeners.add(new ProgressLog(stored.log(), () -> lastStep));
            }
            NetworkBackend backend = learning.model().backend();
            listeners.started(new Listener.Start(
                    config.algorithm().id() + " in a session", backend.device(), out, steps, lastStep));
            backend.notices().forEach(listeners::notice);
            if (lastStep < Long.MAX_VALUE) {
                Budget budget = config.run().budget(steps, OptionalInt.empty());
                config.algorithm()
                        .make((provider, settings) -> provider.obstacles(settings, learning.task(), budget))
                        .forEach(listeners::notice);
            }
            heard = System.nanoTime();
            heardSteps = steps;
            savedSteps = steps;
            endIfSpent();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public long steps() {
        return steps;
    }

    public long episodes() {
        return episodes;
    }

    public boolean hasEnded() {
        return ended;
    }

    public void notice(String message) {
        listeners.notice(message);
    }

    /** Counts a step. One thread at a time calls it. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void stepped() {
        steps++;
    }

    public void finished(Episode episode) {
        episodes++;
        recent.add(episode);
        listeners.episode(episode);
    }

    public void endIfSpent() {
        if (steps >= lastStep) {
            end();
        }
    }

    /** About ten times a second: tells the listeners, writes a checkpoint, and ends training, as each is due. */
    public void pauseIfDue() {
        // One stream waits up to another interval for the end of an episode.
        if (stored != null
                && steps > savedSteps
                && checkpoints.hasPassed(streams().isBetweenEpisodes() ? 1 : 2)) {
            checkpointMidway(stored);
        }
        if (System.nanoTime() - heard < NANOS_BETWEEN_PROGRESS) {
            return;
        }
        if (interrupted.getAsBoolean()) {
            end();
            throw new RunInterruptedException("Stopped at step " + steps + ".");
        }
        Progress progress = progress();
        if (steps > heardSteps) {
            heardSteps = steps;
            listeners.progress(progress);
        }
        if (listeners.shouldStop()) {
            end();
        }
    }

    /** Ends training, and completes the folder. */
    public void end() {
        if (ended) {
            return;
        }
        boolean spent = steps >= lastStep;
        lastStep = steps;
        try {
            streams().flush();
            if (stored != null) {
                checkpoint(stored);
            }
            if (spent) {
                learning.learner().finish();
            }
            Progress progress = progress();
            listeners.progress(progress);
            if (stored != null) {
                RunFolder folder = stored.lock().folder();
                savePolicy(folder);
                stored.log().close();
                Map<String, Object> summary = new LinkedHashMap<>(Summary.ofSession(learning, progress, folder.path()));
                summary.putAll(streams().figures());
                AtomicFile.write(folder.summary(), Json.tree(summary).toPrettyString() + "\n");
                PersistentRun.report(folder, listeners);
            }
        } finally {
            close();
        }
    }

    /** Lets go of the folder as it is, whose last checkpoint can be resumed. */
    @Override
    public void close() {
        Stored open = stored;
        stored = null;
        try (RunLock _ = open == null ? null : open.lock()) {
            if (open != null) {
                open.log().close();
            }
        } finally {
            ended = true;
        }
    }

    private Streams streams() {
        return Objects.requireNonNull(streams);
    }

    private Progress progress() {
        long now = System.nanoTime();
        seconds += (now - heard) / 1e9;
        heard = now;
        Progress usual = recent.progress(learning.learner(), steps, seconds);
        Map<String, Double> metrics = new TreeMap<>(usual.metrics());
        streams().figures().forEach((key, count) -> metrics.put("session/" + key, (double) count));
        streams().meanReward().ifPresent(mean -> metrics.put("session/mean_reward", mean));
        return new Progress(
                steps,
                usual.updates(),
                usual.episodes(),
                seconds,
                usual.meanReturn(),
                Collections.unmodifiableMap(metrics));
    }

    private void checkpointMidway(Stored open) {
        checkpoints.time(() -> {
            checkpoint(open);
            try {
                savePolicy(open.lock().folder());
            } catch (FileInUseException _) {
                // The checkpoint holds the policy, and the next one writes it again.
            }
        });
    }

    private void checkpoint(Stored open) {
        // Refuses a policy that has diverged, so that the last checkpoint stays a good one.
        learning.policy();
        open.lock()
                .folder()
                .checkpoints()
                .save(
                        steps,
                        state -> sync(state, open.log()),
                        config.run().checkpoint().keep());
        savedSteps = steps;
    }

    private void restore(RunFolder folder) {
        RunLog log = Objects.requireNonNull(stored).log();
        SettingChanges.naming(
                () -> new SettingChanges(Layer.read(folder.config()), SettingChanges.flatten(config.plain())), () -> {
                    folder.checkpoints().restore(state -> sync(state, log), _ -> {}, listeners::notice);
                    return folder;
                });
    }

    /** The logs come last, since restoring cuts them back. */
    private void sync(State state, RunLog log) {
        steps = state.sync("steps", steps);
        episodes = state.sync("episode_count", episodes);
        seconds = state.sync("seconds", seconds);
        state.sync("episodes", recent);
        state.sync("learning", learning);
        state.sync("streams", streams());
        state.sync("log", log);
    }

    private void savePolicy(RunFolder folder) {
        SavedPolicy policy = new SavedPolicy(config, learning.policy());
        policy.write(folder.policy());
        policy.write(folder.lastPolicy());
    }

    private static void requireNothingLost(RunFolder folder) {
        if (Files.exists(folder.lastPolicy()) || folder.checkpoints().hasDamaged()) {
            throw new InvalidInputException(
                    "The session in " + folder.path()
                            + " has no checkpoint to resume from, and starting again would overwrite its results. Choose another folder.");
        }
    }
}
