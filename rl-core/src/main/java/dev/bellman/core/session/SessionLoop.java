package dev.bellman.core.session;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.env.Step;
import dev.bellman.core.Session;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.StreamAgent;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.loop.EpisodeMetrics;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.run.SessionRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rounds of a session. Any thread may call its public methods; all else happens in the {@link Dispatcher}'s rounds. */
public final class SessionLoop {
    private final LearnerState learning;
    private final Agent agent;
    private final Collector collector;
    private final SessionLearner learner;
    private final @Nullable HeldSteps awaitingRewards;
    private final Rows rows;
    private final Dispatcher dispatcher;
    private final SessionRun run;
    private final Rng[] randoms;
    private final List<StreamState> deciding = new ArrayList<>();
    private final DecisionLedger ledger;
    private final Set<String> noticed = new HashSet<>();
    private @Nullable ActionSelector trained;

    /** What broke the learner, after which every call fails. */
    private @Nullable RuntimeException failure;

    /** An interruption that no caller has been told of yet. */
    private @Nullable RunInterruptedException interruption;

    /** The call of a direct round, which hears of what goes wrong at its end. */
    private @Nullable Call unanswered;

    private boolean changed;
    private long calls;

    /** Nothing is written or learned until {@link #open}. */
    public SessionLoop(LearnerState learning, SessionRun run, @Nullable LateRewards late) {
        AgentConfig config = learning.model().agentConfig();
        Preprocessing preprocessing = learning.model().preprocessing();
        int count = learning.task().copies();
        this.learning = learning;
        this.run = run;
        agent = (Agent) learning.learner();
        RecentRewards recent = new RecentRewards();
        if (count == 1 && late == null) {
            collector = new Collector(config.spaces(), preprocessing, learning.task(), Integer.MAX_VALUE);
            learner = new SessionLearner.Direct(agent, collector, run::finished, recent);
            awaitingRewards = null;
        } else if (config.algorithm().provider().takesStreams()) {
            collector = Collector.ofStreams(config.spaces(), preprocessing, learning.task());
            StreamAgent streams = new StreamAgent(agent, collector);
            HeldSteps held = new HeldSteps(streams, collector, preprocessing, late, run::finished, recent);
            learner = new SessionLearner.Held(streams, collector, held);
            awaitingRewards = late == null ? null : held;
        } else {
            throw new InvalidInputException(config.algorithm().id()
                    + " takes neither several streams nor late rewards, so a session cannot honour "
                    + (late == null ? "copies" : "lateRewards"));
        }
        collector.learnWith(config.algorithm().provider());
        ledger = new DecisionLedger(run, collector, learner, recent);
        rows = new Rows(count);
        collector.decideOnlyIn(rows::isAsking);
        randoms = new Rng[count];
        Arrays.fill(randoms, new Rng(Rng.derive(config.run().seed(), "session")));
        dispatcher = new Dispatcher(count, this::endRound);
    }

    /** Starts training, in a new folder or none, or where the session in the folder left off. */
    public void open(Optional<Path> out, boolean resumes) {
        run.open(ledger, out, resumes);
        dispatcher.start();
    }

    public void start(StreamState stream, Object observation) {
        stream.askLegal();
        dispatcher.call(call -> {
            requireSound();
            begin(stream, observation);
            stream.whole = true;
            call.answer();
        });
    }

    public Object act(StreamState stream) {
        dispatcher.call(call -> {
            requireSound();
            if (stream.row == StreamState.NO_ROW) {
                begin(stream, Objects.requireNonNull(stream.observation));
                stream.whole = false;
            }
            stream.heard = ++calls;
            stream.deciding = call;
            deciding.add(stream);
        });
        return Objects.requireNonNull(stream.action);
    }

    public void observe(StreamState stream, Step<?> step, Map<String, Double> metrics) {
        Map<String, Double> finite = EpisodeMetrics.finite(metrics);
        stream.askLegal();
        dispatcher.call(call -> {
            requireSound();
            if (stream.row != StreamState.NO_ROW) {
                record(stream, step, finite);
            }
            stream.observation = step.observation();
            stream.observed = true;
            if (dispatcher.isDirect()) {
                unanswered = call;
            } else {
                call.answer();
            }
        });
    }

    /** Ends the stream's episode where it is. */
    public void abandon(StreamState stream) {
        dispatcher.post(() -> vacate(stream));
    }

    public void reward(long id, double reward, boolean last) {
        HeldSteps held = awaitingRewards;
        if (held == null) {
            throw new IllegalStateException(
                    "This session takes no late rewards: give its pipeline a deadline with lateRewards");
        }
        LateRewards.requireFinite(reward);
        dispatcher.post(() -> {
            if (!run.hasEnded() && !held.reward(id, reward, last)) {
                ledger.missReward();
            }
        });
    }

    /** Answers {@code question} between the learner's calls, also for a listener. */
    public <T> T ask(Supplier<T> question) {
        if (dispatcher.isInRound()) {
            return question.get();
        }
        List<T> answer = new ArrayList<>();
        dispatcher.call(call -> {
            answer.add(question.get());
            call.answer();
        });
        return answer.getFirst();
    }

    /** The counts now, or those at the end once it is closed. */
    public Session.Counts counts() {
        return dispatcher.isStopped() ? ledger.counts() : ask(ledger::counts);
    }

    /** Ends training, and then runs {@code release}. */
    public synchronized void close(Runnable release) {
        if (dispatcher.isStopped()) {
            return;
        }
        dispatcher.call(call -> {
            try (run) {
                failDeciding(new IllegalStateException("The session is closed"));
                if (failure == null) {
                    run.end();
                }
            } finally {
                dispatcher.stop();
                release.run();
            }
            call.answer();
        });
    }

    private void begin(StreamState stream, Object observation) {
        if (rows.isFull() && rows.quietest().deciding != null) {
            decide();
        }
        if (rows.isFull()) {
            noticeOnce("More than " + collector.rows()
                    + " streams are in an episode at once, so the one that has been silent for longest"
                    + " loses its open decision. Close the streams that are abandoned, or raise copies.");
            vacate(rows.quietest());
        }
        rows.take(stream);
        try {
            collector.steps().setObservation(stream.row, observation);
            stream.writeLegal(collector.steps());
            collector.begin(stream.row);
        } catch (Throwable e) {
            rows.giveBack(stream);
            throw e;
        }
        stream.observation = observation;
        shown(stream);
    }

    private void record(StreamState stream, Step<?> step, Map<String, Double> metrics) {
        int row = stream.row;
        collector.steps().set(row, step);
        stream.writeLegal(collector.steps());
        collector.record(row);
        boolean ended = !collector.isPlaying(row);
        shown(stream);
        if (!run.hasEnded()) {
            run.stepped();
            Episode played = ended && stream.whole ? collector.episode(row, run.steps()) : null;
            asLearner(() -> {
                learner.recorded(
                        stream,
                        played == null
                                ? null
                                : new Episode(
                                        played.steps(),
                                        row,
                                        played.score(),
                                        played.length(),
                                        played.truncated(),
                                        metrics));
                run.endIfSpent();
            });
        }
        if (ended) {
            rows.giveBack(stream);
        }
    }

    private void shown(StreamState stream) {
        stream.heard = ++calls;
        changed = true;
        if (collector.learns() && collector.isPlaying(stream.row) && !run.hasEnded()) {
            collector.teach(stream.row);
        }
    }

    private void vacate(StreamState stream) {
        if (stream.row == StreamState.NO_ROW) {
            return;
        }
        if (!run.hasEnded()) {
            if (collector.isWaiting(stream.row)) {
                ledger.drop();
            }
            learner.abandoned(stream);
        }
        collector.abandon(stream.row);
        rows.giveBack(stream);
    }

    private void endRound() {
        Call call = unanswered;
        unanswered = null;
        try {
            if (failure == null && !run.hasEnded()) {
                asLearner(() -> learner.release(false));
            }
            decide();
            if (failure == null && !run.hasEnded() && (call != null || !dispatcher.isDirect())) {
                asLearner(this::pause);
            }
        } catch (RunInterruptedException e) {
            interruption = e;
        } catch (Throwable e) {
            // Were this thread to end, every stream would wait for ever.
            failure = e instanceof RuntimeException usual ? usual : learning.failure("at step " + run.steps(), e);
            failDeciding(failure);
        }
        if (call != null) {
            try {
                requireSound();
                call.answer();
            } catch (RuntimeException e) {
                call.fail(e);
            }
        }
    }

    /** Answers the streams that wait for an action, with one pass of the policy. */
    private void decide() {
        if (deciding.isEmpty()) {
            return;
        }
        requireUnbroken();
        if (changed) {
            changed = false;
            collector.advance();
        }
        boolean training = !run.hasEnded();
        try {
            actForWaitingCalls(training);
        } catch (Throwable e) {
            failDeciding(learning.failure("at step " + (run.steps() + 1), e));
            return;
        }
        for (StreamState stream : deciding) {
            answer(stream, training);
        }
        deciding.clear();
        if (training) {
            asLearner(agent::learn);
        }
    }

    private void actForWaitingCalls(boolean training) {

        if (training) {
            learner.act();
            return;
        }
        if (trained == null) {
            agent.publish();
            trained = new ActionSelector(learning.model(), collector.rows());
            trained.takeOver(agent);
        }
        trained.act(collector, randoms);
    }

    private void answer(StreamState stream, boolean training) {
        Call call = Objects.requireNonNull(stream.deciding);
        Throwable fault = stream.fault;
        stream.deciding = null;
        stream.fault = null;
        if (fault != null) {
            call.fail(fault);
            return;
        }
        try {
            collector.send(stream.row);
            Object action = collector.steps().action(stream.row);
            // The row's array may be another stream's before this one has read it.
            stream.action = action instanceof float[] numbers ? numbers.clone() : action;
        } catch (Throwable e) {
            call.fail(e);
            return;
        }
        stream.decision = ledger.decide(training);
        if (training) {
            learner.decided(stream);
        }
        call.answer();
    }

    private void failDeciding(RuntimeException cause) {
        for (StreamState stream : deciding) {
            Call call = stream.deciding;
            stream.deciding = null;
            stream.fault = null;
            if (call != null) {
                call.fail(cause);
            }
        }
        deciding.clear();
    }

    private void asLearner(Runnable work) {
        try {
            work.run();
        } catch (RunInterruptedException e) {
            throw e;
        } catch (Throwable e) {
            failure = learning.failure("at step " + run.steps(), e);
            throw failure;
        }
    }

    private void requireUnbroken() {
        if (failure != null) {
            throw failure;
        }
    }

    private void requireSound() {
        requireUnbroken();
        RunInterruptedException untold = interruption;
        if (untold != null) {
            interruption = null;
            throw untold;
        }
    }

    private void pause() {
        if (ledger.hasMissedRewards()) {
            noticeOnce(
                    "A reward came for a decision that was not waiting for one, and is left out. Its deadline may be too short, or the"
                            + " decision had its last reward already. Session.counts() has the number of such rewards.");
        }
        run.pauseIfDue();
    }

    private void noticeOnce(String message) {
        if (noticed.add(message)) {
            run.notice(message);
        }
    }
}
