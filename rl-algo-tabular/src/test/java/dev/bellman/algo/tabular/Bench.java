package dev.bellman.algo.tabular;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;

/** Lends a learner a backend, a random stream and a model, and reads its policy's table back. */
final class Bench implements Resources {
    private final ReferenceBackend backend = new ReferenceBackend();
    private final TransitionModel model;

    Bench(TransitionModel model) {
        this.model = model;
    }

    Tensor policy(Algorithm algorithm, Learner learner, int... states) {
        learner.publish();
        Node values = algorithm
                .policy(Node.constant(Tensor.ofInts(Shape.of(states.length), states)))
                .outputs()
                .getFirst();
        Routine routine = backend.compile(Graph.of(values));
        routine.run();
        return routine.result(values);
    }

    @Override
    public NetworkBackend backend() {
        return backend;
    }

    @Override
    public Rng random(String name) {
        return new Rng(1);
    }

    @Override
    public ReplayMemory memory(Horizon horizon) {
        throw new AssertionError("A table needs no replay");
    }

    @Override
    public TransitionModel model() {
        return model;
    }
}
