package dev.bellman.core.loop;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.OfflineLearner;
import dev.bellman.api.agent.Planner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.offline.LogAssessment;
import dev.bellman.core.record.TrainingLog;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The training loop. Its state is the whole run's, so that a run restored from it goes on as if it had never stopped. */
public final class Trainer implements Stateful, AutoCloseable {
    /**
     * What training left.
     *
     * @param delivered the best policy that evaluations found
     * @param assessment of the delivered policy, on fresh episodes
     * @param weightsSha256 of the last weights
     * @param log what the log tells of the delivered policy, if the run learned from one
     */
    public record Outcome(
            Progress progress,
            PolicySnapshot delivered,
            PolicySnapshot last,
            Assessment assessment,
            String weightsSha256,
            Optional<LogAssessment> log) {
        public Evaluation evaluation() {
            return assessment.evaluation();
        }
    }

    private static final long NANOS_BETWEEN_KEEPS = 2_000_000_000L;
    private static final long TIME_PER_KEEPING_TIME = 500;

    private final Configuration configuration;
    private final LearnerState learning;
    private final Listener listener;
    private final BooleanSupplier interrupted;
    private final RecentEpisodes recent = new RecentEpisodes();
    private final TrainingHistory history = new TrainingHistory();
    private final BestPolicyTracker tracker;
    private final LearningLoop loop;
    private final Map<String, Function<Object, Object>> rules;
    private final StartBaseline start;
    private @Nullable PolicySnapshot lastGood;
    private double seconds;
    private long clock;
    private long nextKeep = System.nanoTime() + NANOS_BETWEEN_KEEPS;

    /**
     * Makes the environment's copies, or reads the log.
     *
     * @param rules the program's baselines
     * @param changes those to the environment's settings since a state that is being restored was stored
     */
    public Trainer(
            Configuration configuration,
            LearnerState learning,
            Map<String, Function<Object, Object>> rules,
            Listener listener,
            BooleanSupplier interrupted,
            Supplier<List<String>> changes) {
        this.configuration = configuration;
        this.learning = learning;
        this.listener = listener;
        this.interrupted = interrupted;
        this.rules = rules;
        this.start = new StartBaseline(configuration, learning.model());
        this.tracker = new BestPolicyTracker(configuration, learning.model(), this::sampledReturn, interrupted);
        Consumer<Episode> episodes = episode -> {
            recent.add(episode);
            history.add(episode);
            tracker.countTrainingEpisode(episode.score());
            listener.episode(episode);
        };
        this.loop = switch (learning.learner()) {
            case OfflineLearner _ -> new OfflineLoop(configuration, learning, rules, listener, interrupted);
            case Planner planner -> new PlannerLoop(planner);
            case Agent _ -> new AgentLoop(configuration, learning, listener, episodes, changes);
        };
    }

    public long steps() {
        return loop.steps();
    }

    /** The time spent training up to the latest event, over all the times that the run was resumed. */
    public double seconds() {
        return seconds;
    }

    public long lastStep() {
        return loop.lastStep();
    }

    /**
     * Trains until the steps are taken, the pass mark is reached or a listener says stop.
     *
     * @param pause called about ten times a second, at moments when the state may be saved
     * @throws RunInterruptedException at such a moment too
     */
    public void run(Runnable pause) {
        clock = System.nanoTime();
        try (ProgressTimer timer = new ProgressTimer()) {
            PolicySnapshot present = keep();
            tracker.best()
                    .ifPresent(best -> withIdleCopies(() -> {
                        try {
                            tracker.rescore(best);
                        } finally {
                            present.policy().restore(learning.model());
                        }
                    }));
            if (start.isWanted() && loop.steps() == 0) {
                withIdleCopies(this::evaluate);
                start.set(tracker.best().orElseThrow());
            }
            boolean stop = false;
            while (!stop && !tracker.hasPassed()) {
                if (isEvaluationDue()) {
                    withIdleCopies(this::evaluate);
                    stop = listener.shouldStop();
                } else if (loop.isDone()) {
                    stop = true;
                } else if (timer.lower()) {
                    RunInterruptedException.check(interrupted);
                    listener.progress(progress());
                    keepIfDue();
                    pause.run();
                    stop = listener.shouldStop();
                    timer.lower();
                } else {
                    advanceUntilDue(timer);
                }
            }
            listener.progress(progress());
        } finally {
            countTime();
        }
    }

    /**
     * Picks the policy to deliver, and measures it beside the baselines and against the log. It leaves that
     * policy in the model, so no training or saving may follow.
     */
    public Outcome finish() {
        long updates = learning.learner().updates();
        if (asLearner(learning::finish) != updates) {
            tracker.forget();
        }
        PolicySnapshot last = keep();
        Progress progress = snapshotProgress();
        String hash = learning.model().weightsSha256();
        loop.close();
        if (!configuration.hasEnvironment()) {
            LogAssessment log = assessOnLog().orElseThrow();
            return new Outcome(progress, last, last, Assessment.UNPLAYED.with(log.findings()), hash, Optional.of(log));
        }
        RunSettings run = configuration.run();
        EvaluationSize size = EvaluationSize.ofResult(configuration, last.steps());
        configuration
                .evaluated()
                .environments()
                .fill(Math.min(run.eval().mostCopies(run.copies()), size.mostEpisodes()), listener::notice);
        PolicyScorer.Scored delivered = tracker.measure(tracker.pick(last), size);
        BaselineScorer baselines =
                new BaselineScorer(configuration, learning.model(), rules, listener::notice, interrupted);
        PolicySnapshot best = delivered.snapshot();
        Map<String, EvaluationStatistics> others = new LinkedHashMap<>(baselines.play(delivered.played(), size));
        start.play(best, delivered.played(), size, interrupted)
                .ifPresent(played -> others.put(BaselineScore.START, played));
        Assessment assessment = Assessment.of(
                configuration,
                delivered.played(),
                others,
                Optional.of(new TrainingFindings(history, progress, best.steps())));
        Optional<LogAssessment> log = assessOnLog();
        return new Outcome(
                progress,
                best,
                best.steps() == last.steps() ? best : last.sampling(tracker.samples()),
                assessment.with(log.map(LogAssessment::findings).orElse(List.of())),
                hash,
                log);
    }

    /** Copies the policy as the last good one. Throws {@link DivergenceException} if it is not fit to keep. */
    public PolicySnapshot keep() {
        lastGood = new PolicySnapshot(asLearner(learning::policy), loop.steps(), tracker.samples());
        return lastGood;
    }

    /** The policy to deliver should training end without a {@link #finish}. */
    public Optional<PolicySnapshot> fallback() {
        return tracker.best().or(() -> Optional.ofNullable(lastGood));
    }

    @Override
    public void sync(State state) {
        seconds = state.sync("seconds", seconds);
        state.sync("episodes", recent);
        if (state.has("history")) {
            state.sync("history", history);
        }
        state.sync("selection", tracker);
        start.sync(state);
        if (state.format() > 1) {
            state.sync("extra_steps", configuration.environments().extraSteps());
        }
        try {
            state.sync("learning", learning);
        } catch (UncheckedIOException e) {
            throw e;
        } catch (Throwable e) {
            throw learning.failure("in sync at step " + loop.steps(), e);
        }
        state.sync("drive", loop);
        if (state.restoring()) {
            tracker.followSettings(loop.steps());
        }
    }

    @Override
    public void close() {
        loop.close();
        log().ifPresent(TrainingLog::close);
    }

    private Optional<TrainingLog> log() {
        return loop instanceof OfflineLoop offline ? Optional.of(offline.log()) : Optional.empty();
    }

    private Optional<LogAssessment> assessOnLog() {
        return log().map(log -> LogAssessment.of(configuration, learning.model(), log, interrupted, listener::notice));
    }

    /** An evaluation that has no copy of its own waits until training can spare one. */
    private boolean isEvaluationDue() {
        return tracker.isDue(loop.steps()) && configuration.hasEnvironment() && (hasIdleCopies() || loop.canLend());
    }

    private boolean hasIdleCopies() {
        RunSettings run = configuration.run();
        int episodes = run.eval().episodes().orElse(Integer.MAX_VALUE);
        EnvironmentPool pool = configuration.evaluated().environments();
        pool.fill(Math.min(run.eval().ownCopies(run.copies()), episodes), listener::notice);
        return pool.idle() > 0;
    }

    private void withIdleCopies(Runnable evaluation) {
        if (hasIdleCopies()) {
            evaluation.run();
        } else {
            RunSettings run = configuration.run();
            loop.lend(
                    Math.min(
                            run.eval().mostCopies(run.copies()),
                            run.eval().episodes().orElse(Integer.MAX_VALUE)),
                    evaluation);
        }
    }

    private void evaluate() {
        Evaluation evaluation = tracker.evaluate(keep());
        countTime();
        listener.evaluated(loop.steps(), evaluation);
    }

    /** A stochastic policy samples as it trains. That says nothing of another environment, or of episodes that are cut elsewhere. */
    private double sampledReturn() {
        return configuration.evalEnvironment().isEmpty()
                        && configuration.evalStepLimit().equals(configuration.stepLimit())
                ? recent.presentReturn()
                : Double.POSITIVE_INFINITY;
    }

    private <T> T asLearner(Supplier<T> call) {
        try {
            return call.get();
        } catch (Throwable e) {
            throw learning.failure("at step " + loop.steps(), e);
        }
    }

    /** The hot loop. */
    private void advanceUntilDue(ProgressTimer timer) {
        try {
            do {
                loop.advance();
                history.reach(loop.steps(), learning.learner());
            } while (!timer.isRaised() && !loop.isDone() && !isEvaluationDue());
        } catch (Throwable e) {
            throw learning.failure("at step " + loop.steps(), e);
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
        return asLearner(() -> recent.progress(learning.learner(), loop.steps(), seconds));
    }

    private void countTime() {
        long now = System.nanoTime();
        seconds += (now - clock) / 1e9;
        clock = now;
    }
}
