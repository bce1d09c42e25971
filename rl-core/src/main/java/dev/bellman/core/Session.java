package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.StepBatch;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.record.Prefill;
import dev.bellman.core.run.Runner;
import dev.bellman.core.run.SessionRun;
import dev.bellman.core.wiring.Wiring;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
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
    private final AgentConfig agentConfig;
    private final List<Module> modules;
    private final Wiring wiring;
    private final Agent agent;
    private final Consumer<StepBatch> legal;
    private final Collector collector;
    private final SessionRun run;
    private final Rng random;
    private @Nullable ActionSelector trained;
    private boolean acted;

    Session(AgentConfig agentConfig, Consumer<StepBatch> legal, Runner runner, Optional<Path> out, long lastStep) {
        
        this.agentConfig = agentConfig;
        this.modules = List.copyOf(runner.modules());
        this.wiring = new Wiring(agentConfig, Wiring.NO_MODEL, modules);
        this.random = new Rng(Rng.derive(agentConfig.run().seed(), "session"));
        this.legal = legal;
        LearnerState learning = wiring.learning();
        try {
            Prefill.apply(agentConfig, learning);
            this.agent = (Agent) learning.learner();
            this.collector = new Collector(
                    agentConfig.spaces(), learning.model().preprocessing(), learning.task(), Integer.MAX_VALUE);
            this.run = new SessionRun(runner, learning, out, lastStep);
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
        require(!collector.isPlaying(0), "The episode has not ended: observe a terminated or truncated step first");
        collector.steps().setObservation(0, observation);
        legal.accept(collector.steps());
        collector.begin(0);
        advance();
    }

    /** The agent's next action, which may explore. A continuous one is an array that the next call overwrites. */
    @SuppressWarnings("unchecked") // The batch holds values of the session's action space.
    public A act() {
        require(collector.isPlaying(0), "No episode is under way: start one first");
        require(!acted, "The last action is still to be observed");
        Transitions batch = collector.transitions();
        try {
            if (isDone()) {
                actAsTrained();
            } else {
                agent.act(batch.observations(), batch.masks(), batch.actions(), collector);
                agent.learn();
            }
        } catch (Throwable e) {
            throw failure(e);
        }
        collector.send(0);
        acted = true;
        return (A) collector.steps().action(0);
    }

    /** Tells the agent what its action led to. */
    public void observe(Step<O> step) {
        require(acted, "There is no action to observe: act first");
        collector.steps().set(0, step);
        legal.accept(collector.steps());
        collector.record(0);
        acted = false;
        if (!isDone()) {
            try {
                agent.observe(collector.transitions());
            } catch (Throwable e) {
                throw failure(e);
            }
        }
        if (collector.isPlaying(0)) {
            advance();
        }
        if (!isDone()) {
            run.stepped(collector);
        }
    }

    /** A copy of the policy as it is now. */
    public Policy<O, A> policy() {
        return new Policy<>(new SavedPolicy(agentConfig, wiring.learning().policy()), modules);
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
            trained = new ActionSelector(wiring.learning().model(), 1);
            trained.takeOver(agent);
        }
        trained.act(collector, new Rng[] {random});
    }

    private BellmanException failure(Throwable cause) {
        return wiring.learning().failure("at step " + (run.steps() + 1), cause);
    }

    private void advance() {
        collector.advance();
        if (!isDone()) {
            collector.teach(0);
        }
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
