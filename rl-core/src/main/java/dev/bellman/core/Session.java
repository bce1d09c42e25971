package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.run.Runner;
import dev.bellman.core.run.SessionRun;
import dev.bellman.core.session.LateRewards;
import dev.bellman.core.session.SessionLoop;
import dev.bellman.core.session.StreamState;
import dev.bellman.core.wiring.Wiring;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Training in a loop that a simulator owns. Each episode is one {@link #start}, then {@link #act} and {@link #observe} in
 * turn until a step ends it. These calls are one stream of decisions, for one thread at a time. With {@code copies} above 1, any
 * threads may open more with {@link #stream}, and all learn one policy.
 *
 * <p>Training ends at {@link #close}, or earlier as {@link #isDone} tells. The folder that {@link Pipeline#out} names is complete then.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public final class Session<O, A> implements AutoCloseable {
    /**
     * What has become of the decisions made in training, over all the times that the session was resumed. Those that are neither
     * learned from nor dropped are waiting for their outcome; once training has ended there are none.
     *
     * @param episodes those that have been played to their end, and have all their rewards
     * @param learned given to the learner
     * @param dropped whose outcome or late reward was still unknown when their stream or the session ended
     * @param expired whose late reward did not come by the deadline; they are learned from all the same
     * @param missedRewards late rewards that were left out, since their decisions were not waiting for one
     */
    public record Counts(long episodes, long decisions, long learned, long dropped, long expired, long missedRewards) {}

    private final AgentConfig agentConfig;
    private final List<Module> modules;
    private final Wiring wiring;
    private final SessionRun run;
    private final SessionLoop loop;
    private final DecisionStream<O, A> own;

    Session(SessionSettings settings, StreamState ownState, Runner runner, @Nullable LateRewards late) {
        agentConfig = settings.agentConfig();
        modules = List.copyOf(runner.modules());
        wiring = new Wiring(agentConfig, Wiring.NO_MODEL, modules);
        try {
            run = new SessionRun(runner, wiring.learning(), settings.lastStep());
            loop = new SessionLoop(wiring.learning(), run, late);
            loop.open(settings.out(), settings.resumes());
        } catch (RuntimeException e) {
            wiring.close();
            throw e;
        }
        own = new DecisionStream<>(loop, ownState);
    }

    /** Whether training has ended, by its steps or a listener. From then on {@link #act} follows the policy and nothing is learned. */
    public boolean isDone() {
        return run.hasEnded();
    }

    /** As {@link DecisionStream#start}, in the session's own stream. */
    public void start(O observation) {
        own.start(observation);
    }

    /** As {@link DecisionStream#act}. */
    public A act() {
        return own.act();
    }

    /** As {@link DecisionStream#decision}. */
    public long decision() {
        return own.decision();
    }

    /** As {@link DecisionStream#observe(Step)}. */
    public void observe(Step<O> step) {
        own.observe(step);
    }

    /** As {@link DecisionStream#observe(Step, Map)}. */
    public void observe(Step<O> step, Map<String, Double> metrics) {
        own.observe(step, metrics);
    }

    /**
     * Opens another stream. Up to {@code copies} may be in an episode at once. Past that, the one that has been silent for longest
     * loses its open decision, and goes on as a new episode if it calls again.
     */
    public DecisionStream<O, A> stream() {
        return open(null, null);
    }

    /** Likewise in a session with masks: {@code legal} is asked at each start and observation, on the thread that calls. */
    public DecisionStream<O, A> maskedStream(Masked legal) {
        return open(legal, null);
    }

    /** Likewise in a session with constraints: {@code legal} is asked on the session's thread, while the stream's call waits. */
    public DecisionStream<O, A> constrainedStream(Constrained<A> legal) {
        return open(null, legal);
    }

    /**
     * Gives a {@link #decision} its {@link Pipeline#lateRewards late reward}, which adds to that of its step. It may be 0. The decision
     * then waits for no other. Any thread may call this.
     */
    public void reward(long decision, double reward) {
        loop.reward(decision, reward, true);
    }

    /** Likewise, for a decision that more rewards may follow. */
    public void partialReward(long decision, double reward) {
        loop.reward(decision, reward, false);
    }

    /** It may be asked after {@link #close} too. */
    public Counts counts() {
        return loop.counts();
    }

    /** A copy of the policy as it is now. */
    public Policy<O, A> policy() {
        return new Policy<>(new SavedPolicy(agentConfig, loop.ask(wiring.learning()::policy)), modules);
    }

    /** Ends training. Calls that are under way or come later throw {@link IllegalStateException}. */
    @Override
    public void close() {
        loop.close(() -> wiring.close(run::notice));
    }

    private DecisionStream<O, A> open(@Nullable Masked masked, @Nullable Constrained<A> constraints) {
        if (agentConfig.run().copies() == 1) {
            throw new InvalidInputException(
                    "This session has only its own stream. For more, set copies to the most that are in an episode at once.");
        }
        return new DecisionStream<>(loop, new StreamState(agentConfig.spaces(), masked, constraints));
    }
}
