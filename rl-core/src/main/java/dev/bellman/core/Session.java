package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.core.config.Recipe;
import dev.bellman.core.loop.Lane;
import dev.bellman.core.loop.Parts;
import dev.bellman.core.loop.Relay;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.run.JvmFlags;
import dev.bellman.core.wiring.Wiring;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Training in a loop that a simulator owns. Each episode is one {@link #start}, then {@link #act} and {@link #observe} in
 * turn until a step ends it. For one thread at a time.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public final class Session<O, A> implements AutoCloseable {
    private final Recipe recipe;
    private final List<Module> modules;
    private final Wiring wiring;
    private final Agent agent;
    private final Transitions batch;
    private final Relay relay;
    private final Lane lane;
    private @Nullable Object action;

    Session(Recipe recipe, Masked legal, List<Module> modules) {
        JvmFlags.require();
        this.recipe = recipe;
        this.modules = List.copyOf(modules);
        this.wiring = new Wiring(recipe, Wiring.NO_MODEL, modules);
        Parts parts = wiring.parts();
        parts.model().backend().notices().forEach(new LoggedNotices()::notice);
        try {
            Prefill.apply(recipe, parts);
        } catch (RuntimeException e) {
            wiring.close();
            throw e;
        }
        this.agent = (Agent) parts.learner();
        this.batch = Transitions.allocate(parts.task());
        this.relay = new Relay(recipe.spaces(), legal);
        this.lane = new Lane(relay, parts.model().preprocessing(), parts.task(), batch, 0, Integer.MAX_VALUE);
    }

    /** Begins an episode. The one before must have ended, if only by a truncated step. */
    public void start(O observation) {
        require(!lane.isPlaying(), "The episode has not ended: observe a terminated or truncated step first");
        relay.show(new Step<>(observation, 0, false));
        lane.start(0);
        advance();
    }

    /** The agent's next action, which may explore. A continuous one is an array that the next call overwrites. */
    @SuppressWarnings("unchecked") // The lane gives values of the session's action space.
    public A act() {
        require(lane.isPlaying(), "No episode is under way: start one first");
        require(action == null, "The last action is still to be observed");
        agent.act(batch.observations(), batch.masks(), batch.actions());
        action = lane.action();
        agent.learn();
        return (A) action;
    }

    /** Tells the agent what its action led to. */
    @SuppressWarnings("unchecked") // The step is only read.
    public void observe(Step<O> step) {
        require(action != null, "There is no action to observe: act first");
        relay.show((Step<Object>) step);
        lane.step(Objects.requireNonNull(action));
        action = null;
        agent.observe(batch);
        if (lane.isPlaying()) {
            advance();
        }
    }

    /** A copy of the policy as it is now. */
    public Policy<O, A> policy() {
        return new Policy<>(new SavedPolicy(recipe, wiring.parts().policy()), modules);
    }

    @Override
    public void close() {
        wiring.close();
    }

    private void advance() {
        lane.advance();
        lane.teach();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
