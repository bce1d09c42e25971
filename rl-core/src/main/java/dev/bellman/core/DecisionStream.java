package dev.bellman.core;

import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.core.session.SessionLoop;
import dev.bellman.core.session.StreamState;
import java.util.Map;

/**
 * One stream of a {@link Session}'s decisions, such as one simulator, connection or customer. Each episode is one {@link #start}, then
 * {@link #act} and {@link #observe} in turn until a step ends it. One thread at a time calls a stream, and different streams may be
 * called at once.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public final class DecisionStream<O, A> implements AutoCloseable {
    private final SessionLoop loop;
    private final StreamState state;
    private boolean playing;
    private boolean acted;
    private boolean closed;

    DecisionStream(SessionLoop loop, StreamState state) {
        this.loop = loop;
        this.state = state;
    }

    /** Begins an episode. The one before must have ended, if only by a truncated step. */
    public void start(O observation) {
        require(!playing, "The episode has not ended: observe a terminated or truncated step first");
        loop.start(state, observation);
        playing = true;
    }

    /** The agent's next action, which may explore. The latest observation must not have been changed. */
    @SuppressWarnings("unchecked") // It is a value of the session's action space.
    public A act() {
        require(playing, "No episode is under way: start one first");
        require(!acted, "The last action is still to be observed");
        Object action = loop.act(state);
        acted = true;
        return (A) action;
    }

    /** The id of the decision that {@link #act} last made, by which {@link Session#reward} names it. */
    public long decision() {
        require(state.decision() >= 0, "There is no decision yet: act first");
        return state.decision();
    }

    /** Tells the agent what its action led to. */
    public void observe(Step<O> step) {
        observe(step, Map.of());
    }

    /** Likewise, with the episode's own figures as {@link Measured#metrics} gives them. They count if the step ends the episode. */
    public void observe(Step<O> step, Map<String, Double> metrics) {
        require(acted, "There is no action to observe: act first");
        try {
            loop.observe(state, step, metrics);
        } finally {
            if (state.takeObserved()) {
                acted = false;
                playing = !step.ended();
            }
        }
    }

    /** Gives up any episode under way, which is learned from up to its last observed step. */
    @Override
    public void close() {
        if (playing && !closed) {
            loop.abandon(state);
        }
        closed = true;
    }

    private void require(boolean condition, String message) {
        if (closed || !condition) {
            throw new IllegalStateException(closed ? "The stream is closed" : message);
        }
    }
}
