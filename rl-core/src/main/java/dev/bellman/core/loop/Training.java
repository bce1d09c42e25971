package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Planner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The training loop. Its state is the whole run's, so that a run restored from it goes on as if it had never stopped. */
public final class Training implements Stateful, AutoCloseable {
    /**
     * What training left.
     *
     * @param delivered the best policy that evaluations found
     * @param evaluation of the delivered policy, on fresh episodes
     * @param weightsSha256 of the last weights
     */
    public record Outcome(
            Progress progress, Candidate delivered, Candidate last, Evaluation evaluation, String weightsSha256) {}

    private static final long NANOS_BETWEEN_KEEPS = 2_000_000_000L;
    private static final long TIME_PER_KEEPING_TIME = 500;

    private final Configuration configuration;
    private final Parts parts;
    private final Listener listener;
    private final BooleanSupplier interrupted;
    private final RecentEpisodes recent = new RecentEpisodes();
    private final Selector selector;
    private final Drive drive;
    private @Nullable Candidate lastGood;
    private double seconds;
    private long clock;
    private long nextKeep = System.nanoTime() + NANOS_BETWEEN_KEEPS;

    public Training(Configuration configuration, Parts parts, Listener listener, BooleanSupplier interrupted) {
        this.configuration = configuration;
        this.parts = parts;
        this.listener = listener;
        this.interrupted = interrupted;
        this.selector = new Selector(configuration, parts.model(), interrupted);
        this.drive = switch (parts.learner()) {
            case Planner planner -> new Planning(planner);
            case Agent agent ->
                new Interaction(
                        configuration, parts.task(), agent, parts.model().preprocessing(), listener, episode -> {
                            recent.add(episode);
                            listener.episode(episode);
                        });
        };
    }

    public long steps() {
        return drive.steps();
    }

    /** The time spent training up to the latest event, over all the times that the run was resumed. */
    public double seconds() {
        return seconds;
    }

    public long lastStep() {
        return drive.lastStep();
    }

    /**
     * Trains until the steps are taken, the pass mark is reached or a listener says stop.
     *
     * @param pause called about ten times a second, at moments when the state may be saved
     * @throws RunInterruptedException at such a moment too
     */
    public void run(Runnable pause) {
        clock = System.nanoTime();
        try (Ticker ticker = new Ticker()) {
            keep();
            boolean stop = false;
            while (!stop && !selector.hasPassed()) {
                if (selector.isDue(drive.steps())) {
                    Evaluation evaluation = selector.evaluate(keep());
                    countTime();
                    listener.evaluated(drive.steps(), evaluation);
                    stop = listener.shouldStop();
                } else if (drive.isDone()) {
                    stop = true;
                } else if (ticker.lower()) {
                    RunInterruptedException.check(interrupted);
                    listener.progress(progress());
                    keepIfDue();
                    pause.run();
                    stop = listener.shouldStop();
                    ticker.lower();
                } else {
                    advanceUntilDue(ticker);
                }
            }
            listener.progress(progress());
        } finally {
            countTime();
        }
    }

    /** Picks and measures the policy to deliver. It leaves that policy in the model, so no training or saving may follow. */
    public Outcome finish() {
        Candidate last = keep();
        Progress progress = snapshotProgress();
        String hash = parts.model().weightsSha256();
        Candidate delivered = selector.deliver(last);
        delivered.policy().restore(parts.model());
        return new Outcome(progress, delivered, last, selector.measure(), hash);
    }

    /** Copies the policy as the last good one. Throws {@link DivergenceException} if it is not fit to keep. */
    public Candidate keep() {
        lastGood = new Candidate(parts.policy(), drive.steps());
        return lastGood;
    }

    /** The policy to deliver should training end without a {@link #finish}. */
    public Optional<Candidate> fallback() {
        return selector.best().or(() -> Optional.ofNullable(lastGood));
    }

    @Override
    public void sync(State state) {
        seconds = state.sync("seconds", seconds);
        state.sync("episodes", recent);
        state.sync("selection", selector);
        state.sync("learning", parts);
        state.sync("drive", drive);
        if (state.restoring()) {
            selector.followSettings(drive.steps());
        }
    }

    @Override
    public void close() {
        selector.close();
        drive.close();
    }

    /** The hot loop. */
    private void advanceUntilDue(Ticker ticker) {
        try {
            do {
                drive.advance();
            } while (!ticker.isRaised() && !drive.isDone() && !selector.isDue(drive.steps()));
        } catch (BellmanException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw configuration.recipe().algorithm().plugin().failure("at step " + drive.steps(), e);
        }
    }

    /** Keeps the last good policy recent, whether or not there are evaluations, at a small share of the time. */
    private void keepIfDue() {
        if (clock - nextKeep > 0) {
            long start = System.nanoTime();
            keep();
            nextKeep = start + Math.max(NANOS_BETWEEN_KEEPS, TIME_PER_KEEPING_TIME * (System.nanoTime() - start));
        }
    }

    private Progress progress() {
        countTime();
        return snapshotProgress();
    }

    private Progress snapshotProgress() {
        Map<String, Double> metrics = new TreeMap<>(parts.learner().metrics());
        recent.meanReturn().ifPresent(mean -> metrics.put("rollout/ep_rew_mean", mean));
        recent.meanLength().ifPresent(mean -> metrics.put("rollout/ep_len_mean", mean));
        metrics.put("time/fps", seconds > 0 ? drive.steps() / seconds : 0);
        metrics.put("train/n_updates", (double) parts.learner().updates());
        return new Progress(
                drive.steps(),
                parts.learner().updates(),
                recent.count(),
                seconds,
                recent.meanReturn(),
                Collections.unmodifiableMap(metrics));
    }

    private void countTime() {
        long now = System.nanoTime();
        seconds += (now - clock) / 1e9;
        clock = now;
    }
}
