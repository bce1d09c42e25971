package dev.bellman.core.loop;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Planner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

    /** {@code changes} are those to the environment's settings since a state that is being restored was stored. */
    public Training(
            Configuration configuration,
            Parts parts,
            Listener listener,
            BooleanSupplier interrupted,
            Supplier<List<String>> changes) {
        this.configuration = configuration;
        this.parts = parts;
        this.listener = listener;
        this.interrupted = interrupted;
        this.selector = new Selector(configuration, parts.model(), this::sampledReturn, interrupted);
        Consumer<Episode> episodes = episode -> {
            recent.add(episode);
            selector.countTrainingEpisode(episode.score());
            listener.episode(episode);
        };
        this.drive = switch (parts.learner()) {
            case Planner planner -> new Planning(planner);
            case Agent _ -> new Interaction(configuration, parts, listener, episodes, changes);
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
            Candidate start = keep();
            selector.best()
                    .ifPresent(best -> withIdleCopies(() -> {
                        try {
                            selector.rescore(best);
                        } finally {
                            start.policy().restore(parts.model());
                        }
                    }));
            boolean stop = false;
            while (!stop && !selector.hasPassed()) {
                if (isEvaluationDue()) {
                    withIdleCopies(this::evaluate);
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
        long updates = parts.learner().updates();
        if (asLearner(parts::finish) != updates) {
            selector.forget();
        }
        Candidate last = keep();
        Progress progress = snapshotProgress();
        String hash = parts.model().weightsSha256();
        drive.close();
        RunSettings run = configuration.run();
        int episodes = EvaluationSize.ofResult(configuration, last.steps()).mostEpisodes();
        configuration.environments().fill(Math.min(run.eval().mostCopies(run.copies()), episodes), listener::notice);
        Scorer.Scored delivered =
                selector.measure(selector.pick(last), EvaluationSize.ofResult(configuration, last.steps()));
        Candidate best = delivered.candidate();
        return new Outcome(
                progress,
                best,
                best.steps() == last.steps() ? best : last.sampling(selector.samples()),
                delivered.evaluation(),
                hash);
    }

    /** Copies the policy as the last good one. Throws {@link DivergenceException} if it is not fit to keep. */
    public Candidate keep() {
        lastGood = new Candidate(asLearner(parts::policy), drive.steps(), selector.samples());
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
        if (state.format() > 1) {
            state.sync("extra_steps", configuration.environments().extraSteps());
        }
        try {
            state.sync("learning", parts);
        } catch (UncheckedIOException e) {
            throw e;
        } catch (Throwable e) {
            throw parts.failure("in sync at step " + drive.steps(), e);
        }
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

    /** An evaluation that has no copy of its own waits until training can spare one. */
    private boolean isEvaluationDue() {
        return selector.isDue(drive.steps()) && (hasIdleCopies() || drive.canLend());
    }

    private boolean hasIdleCopies() {
        RunSettings run = configuration.run();
        int episodes = run.eval().episodes().orElse(Integer.MAX_VALUE);
        configuration.environments().fill(Math.min(run.eval().ownCopies(run.copies()), episodes), listener::notice);
        return configuration.environments().idle() > 0;
    }

    private void withIdleCopies(Runnable evaluation) {
        if (hasIdleCopies()) {
            evaluation.run();
        } else {
            RunSettings run = configuration.run();
            drive.lend(
                    Math.min(
                            run.eval().mostCopies(run.copies()),
                            run.eval().episodes().orElse(Integer.MAX_VALUE)),
                    evaluation);
        }
    }

    private void evaluate() {
        Evaluation evaluation = selector.evaluate(keep());
        countTime();
        listener.evaluated(drive.steps(), evaluation);
    }

    /** A stochastic policy samples as it trains. That says nothing of episodes that are cut elsewhere. */
    private double sampledReturn() {
        return configuration.evalStepLimit().equals(configuration.stepLimit())
                ? recent.presentReturn()
                : Double.POSITIVE_INFINITY;
    }

    private <T> T asLearner(Supplier<T> call) {
        try {
            return call.get();
        } catch (Throwable e) {
            throw parts.failure("at step " + drive.steps(), e);
        }
    }

    /** The hot loop. */
    private void advanceUntilDue(Ticker ticker) {
        try {
            do {
                drive.advance();
            } while (!ticker.isRaised() && !drive.isDone() && !isEvaluationDue());
        } catch (Throwable e) {
            throw parts.failure("at step " + drive.steps(), e);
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
        return asLearner(() -> recent.progress(parts.learner(), drive.steps(), seconds));
    }

    private void countTime() {
        long now = System.nanoTime();
        seconds += (now - clock) / 1e9;
        clock = now;
    }
}
