package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Planner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.Snapshot;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Trains one learner on {@link ToyMdp}, through the collector of the training loop. */
final class AgentHarness implements VectorRunner.Episodes, Stateful, AutoCloseable {
    final Algorithm algorithm;
    final TestResources resources;
    final ToyMdp mdp;
    final Learner learner;
    private final Task task;
    private Collector collector;
    private VectorRunner runner;

    AgentHarness(Algorithm algorithm, Task task, ToyMdp.Way way, NetworkBackend backend) {
        this.algorithm = algorithm;
        this.task = task;
        mdp = new ToyMdp(task, way);
        resources = new TestResources(task, backend, 1).withModel(mdp.model());
        learner = algorithm.learner(resources);
        collector = newCollector();
        runner = new VectorRunner(mdp, collector, this, new ThreadPool(1));
        runner.start();
    }

    AgentHarness train(int steps) {
        return train(steps, _ -> {});
    }

    /** Takes {@code steps} over all copies. {@code meddler} sees each step just before the agent does. */
    AgentHarness train(int steps, Consumer<Transitions> meddler) {
        for (int taken = 0; taken < steps; taken += task.copies()) {
            switch (learner) {
                case Planner planner -> planner.sweep();
                case Agent agent -> {
                    Transitions step = collector.transitions();
                    agent.act(step.observations(), step.masks(), step.actions(), collector);
                    assertLegal(step);
                    runner.step(agent::learn);
                    meddler.accept(step);
                    agent.observe(step);
                    collector.advance();
                }
            }
        }
        return this;
    }

    /** Leaves the buffers of the last step as they are. */
    void takeNewBuffers() {
        Snapshot saved = Snapshot.of(collector::sync);
        collector = newCollector();
        saved.restore(collector::sync);
        runner = new VectorRunner(mdp, collector, this, new ThreadPool(1));
    }

    @Override
    public OptionalLong next(int row) {
        return OptionalLong.of(0);
    }

    @Override
    public String place(int row) {
        return "in copy " + row;
    }

    @Override
    public RuntimeException failure(String when, Throwable cause) {
        return new IllegalStateException("The test's own problem failed " + when, cause);
    }

    private static void assertLegal(Transitions step) {
        for (int copy = 0; step.masks() != null && copy < step.size(); copy++) {
            int action = step.actions().ints()[copy];
            assertThat(Choices.isLegal(step.masks(), copy, action))
                    .as("the mask allows the chosen action %d", action)
                    .isTrue();
        }
    }

    private Collector newCollector() {
        return new Collector(
                new Spaces(task.observations(), task.actions(), task.masked()),
                Preprocessing.none(task.observations()),
                task,
                Integer.MAX_VALUE);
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
        return resources.policy(algorithm, mdp.looks());
    }

    @Override
    public void sync(State state) {
        state.sync("resources", resources);
        state.sync("learner", learner);
        state.sync("environment", mdp);
        collector.sync(state.child("collector"));
    }

    @Override
    public void close() {
        resources.close();
    }
}
