package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.core.config.Recipe;
import dev.bellman.core.loop.Lane;
import dev.bellman.core.loop.Parts;
import dev.bellman.core.loop.Relay;
import dev.bellman.core.policy.Chooser;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.run.JvmFlags;
import dev.bellman.core.run.Runner;
import dev.bellman.core.run.SessionRun;
import dev.bellman.core.wiring.Wiring;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Training in a loop that a simulator owns. Each episode is one {@link #start}, then {@link #act} and {@link #observe} in
 * turn until a step ends it. For one thread at a time.
 *
 * <p>Training ends at {@link #close}, or earlier as {@link #isDone} tells. The folder that {@link Pipeline#out} names is complete then.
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
    private final SessionRun run;
    private final Rng random;
    private @Nullable Chooser trained;
    private @Nullable Object action;

    Session(Recipe recipe, Masked legal, Runner runner, Optional<Path> out, long lastStep) {
        JvmFlags.require();
        this.recipe = recipe;
        this.modules = List.copyOf(runner.modules());
        this.wiring = new Wiring(recipe, Wiring.NO_MODEL, modules);
        this.random = new Rng(Rng.derive(recipe.run().seed(), "session"));
        Parts parts = wiring.parts();
        try {
            Prefill.apply(recipe, parts);
            this.agent = (Agent) parts.learner();
            this.batch = Transitions.allocate(parts.task());
            this.relay = new Relay(recipe.spaces(), legal);
            this.lane = new Lane(relay, parts.model().preprocessing(), parts.task(), batch, 0, Integer.MAX_VALUE);
            this.run = new SessionRun(runner, parts, out, lastStep);
        } catch (RuntimeException e) {
            wiring.close();
            throw e;
        }
    }

    /** Whether training has ended, by its steps or a listener. From then on {@link #act} follows the policy and nothing is learned. */
    public boolean isDone() {
        return run.hasEnded();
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
        try {
            if (isDone()) {
                actAsTrained();
            } else {
                agent.act(batch.observations(), batch.masks(), batch.actions());
                agent.learn();
            }
        } catch (Throwable e) {
            throw failure(e);
        }
        action = lane.action();
        return (A) action;
    }

    /** Tells the agent what its action led to. */
    @SuppressWarnings("unchecked") // The step is only read.
    public void observe(Step<O> step) {
        require(action != null, "There is no action to observe: act first");
        relay.show((Step<Object>) step);
        lane.step(Objects.requireNonNull(action));
        action = null;
        if (!isDone()) {
            try {
                agent.observe(batch);
            } catch (Throwable e) {
                throw failure(e);
            }
        }
        if (lane.isPlaying()) {
            advance();
        }
        if (!isDone()) {
            run.stepped(lane);
        }
    }

    /** A copy of the policy as it is now. */
    public Policy<O, A> policy() {
        return new Policy<>(new SavedPolicy(recipe, wiring.parts().policy()), modules);
    }

    @Override
    public void close() {
        try {
            run.close();
        } finally {
            wiring.close(run::notice);
        }
    }

    private void actAsTrained() {
        if (trained == null) {
            agent.publish();
            trained = new Chooser(wiring.parts().model(), batch.observations(), batch.masks());
        }
        trained.run();
        trained.choose(0, random, batch.actions());
    }

    private BellmanException failure(Throwable cause) {
        return wiring.parts().failure("at step " + (run.steps() + 1), cause);
    }

    private void advance() {
        lane.advance();
        if (!isDone()) {
            lane.teach();
        }
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
