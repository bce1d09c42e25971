package dev.bellman.core;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.collect.ActionRules;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.policy.ActionSelector;
import dev.bellman.core.policy.Model;

/**
 * A policy that acts in one stream of episodes, for one thread at a time. Unless its spaces are records, it
 * allocates nothing as it acts.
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
    private final Transitions batch;
    private final StepBatch step;
    private final ActionRules rules;
    private final PartMasks partMasks;
    private final ActionSelector selector;
    private final Rng[] random;

    /** Closing the actor closes the model. */
    Actor(Model model, long seed) {
        this.model = model;
        Task task = model.agentConfig().task().withCopies(1);
        ActionSpace<?> actions = model.agentConfig().spaces().actions();
        stream = model.preprocessing().newStream();
        // A caller may give a mask that training did not have.
        batch = Transitions.allocate(actions instanceof Discrete ? task.withMasks() : task);
        step = new StepBatch(task.observations(), actions, true, 1);
        rules = ActionRules.of(task);
        partMasks = (row, part) -> rules.fillMask(step, batch, row, part);
        selector = new ActionSelector(model, 1);
        random = new Rng[] {new Rng(seed)};
        stream.reset();
    }

    /** Forgets the episode: the next observation is the first of another. */
    public void reset() {
        selector.reset(0);
        stream.reset();
    }

    /** The action for the episode's next observation. A continuous one is an array that the next call overwrites. */
    public A act(O observation) {
        return act(observation, NO_MASK);
    }

    /** Likewise, among the discrete actions that {@code legal} allows. */
    @SuppressWarnings("ReferenceEquality") // It stands for no mask.
    public A act(O observation, Masked legal) {
        Spaces spaces = model.agentConfig().spaces();
        if (spaces.actions() instanceof Discrete) {
            step.setMask(0, spaces.masked() || legal != NO_MASK ? legal : _ -> true);
        } else if (spaces.masked() || (legal != NO_MASK && spaces.actions() instanceof RecordSpace)) {
            throw new IllegalArgumentException("This task's actions are records: say which are legal with actWithin");
        }
        step.setConstraints(0, null);
        return choose(observation);
    }

    /** Likewise, among the record actions that {@code legal} allows. */
    public A actWithin(O observation, Constrained<A> legal) {
        if (!(model.agentConfig().spaces().actions() instanceof RecordSpace)) {
            throw new IllegalArgumentException("This task's actions are not records: give a mask to act");
        }
        if (batch.masks() == null) {
            throw new IllegalArgumentException("Real numbers cannot be constrained: call act");
        }
        step.setConstraints(0, legal);
        return choose(observation);
    }

    @SuppressWarnings("unchecked") // The batch holds values of the policy's action space.
    private A choose(O observation) {
        stream.write(observation, batch.observations(), 0);
        rules.writeMask(step, batch.observations(), 0, false, batch.masks());
        selector.act(batch, partMasks, _ -> true, random);
        rules.send(batch, 0, step);
        return (A) step.action(0);
    }

    boolean remembers() {
        return stream.remembers() || model.isRecurrent();
    }

    @Override
    public void close() {
        model.close();
    }
}
