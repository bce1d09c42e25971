package dev.bellman.testkit;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Planner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One learner at work on {@link Forks}, driven as the training loop drives it. */
final class Apprentice implements Stateful, AutoCloseable {
    final Algorithm algorithm;
    final TestResources resources;
    final Forks forks;
    final Learner learner;
    private final Task task;
    private Transitions step;

    Apprentice(Algorithm algorithm, Task task, Forks.Way way, NetworkBackend backend) {
        this.algorithm = algorithm;
        this.task = task;
        forks = new Forks(task, way);
        resources = new TestResources(task, backend, 1).withModel(forks.model());
        learner = algorithm.learner(resources);
        step = Transitions.allocate(task);
    }

    Apprentice train(int steps) {
        return train(steps, _ -> {});
    }

    /** Takes {@code steps} over all copies. {@code meddler} sees each step just before the agent does. */
    Apprentice train(int steps, Consumer<Transitions> meddler) {
        for (int taken = 0; taken < steps; taken += task.copies()) {
            switch (learner) {
                case Planner planner -> planner.sweep();
                case Agent agent -> {
                    forks.show(step);
                    agent.act(step.observations(), step.masks(), step.actions());
                    agent.learn();
                    forks.advance(step);
                    meddler.accept(step);
                    agent.observe(step);
                }
            }
        }
        return this;
    }

    /** Leaves the buffers of the last step as they are. */
    void takeNewBuffers() {
        step = Transitions.allocate(task);
    }

    /** Every variable's value, and the number of updates, in a form that {@code equals} compares. */
    Map<String, String> outcome() {
        learner.publish();
        Map<String, String> outcome = new TreeMap<>(Map.of("updates()", Long.toString(learner.updates())));
        resources.variables().forEach((name, values) -> outcome.put(name, "hash " + Arrays.hashCode(values)));
        return outcome;
    }

    /** The policy's first output in each state. */
    Tensor policy() {
        learner.publish();
        return resources.policy(algorithm, forks.looks());
    }

    @Override
    public void sync(State state) {
        state.sync("resources", resources);
        state.sync("learner", learner);
        state.sync("environment", forks);
    }

    @Override
    public void close() {
        resources.close();
    }
}
