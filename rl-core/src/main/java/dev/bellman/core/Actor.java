package dev.bellman.core;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.collect.StepChecks;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.policy.Model;
import java.util.Arrays;
import java.util.Objects;

/**
 * A policy that acts in one stream of episodes, for one thread at a time. It allocates nothing as it acts.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public final class Actor<O, A> implements AutoCloseable {
    /** Stands for a mask that the caller did not give. */
    static final Masked NO_MASK = _ -> {
        throw new IllegalArgumentException("This task has action masks: say which actions are legal");
    };

    private final Model model;
    private final ObservationStream stream;
    private final Tensor observations;
    private final Tensor masks;
    private final Tensor actions;
    private final ActionSelector actionSelector;
    private final StepBatch step;
    private final boolean masked;
    private final Rng random;

    /** Closing the actor closes the model. */
    Actor(Model model, long seed) {
        this.model = model;
        Task task = model.agentConfig().task();
        stream = model.preprocessing().newStream();
        observations = task.observations().batch(1);
        masks = Objects.requireNonNull(task.withMasks().masks(1));
        actions = task.actions().batch(1);
        masked = task.masked();
        actionSelector = new ActionSelector(model, 1);
        step = new StepBatch(task.observations(), task.actions(), true, 1);
        random = new Rng(seed);
        stream.reset();
    }

    /** Forgets the episode: the next observation is the first of another. */
    public void reset() {
        stream.reset();
    }

    /** The action for the episode's next observation. A continuous one is an array that the next call overwrites. */
    public A act(O observation) {
        return act(observation, NO_MASK);
    }

    /** Likewise, among the actions that {@code legal} allows. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The batch holds values of the policy's action space.
    public A act(O observation, Masked legal) {
        if (masked || legal != NO_MASK) {
            step.setMask(0, legal);
            StepChecks.takeMask(step, 0, false, masks);
        } else {
            Arrays.fill(masks.bytes(), (byte) 1);
        }
        stream.write(observation, observations, 0);
        actionSelector.run(observations);
        actionSelector.choose(0, masks, random, actions);
        StepChecks.send(model.agentConfig().spaces().actions(), actions, masks, 0, step);
        return (A) step.action(0);
    }

    boolean remembers() {
        return stream.remembers();
    }

    @Override
    public void close() {
        model.close();
    }
}
