package dev.bellman.testkit;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.memory.UniformMemoryProvider;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives a learner the resources of a run, so that a test can call it directly. Its state is the backend's variables and the
 * memory: with the learner's own, a whole checkpoint.
 */
public final class TestResources implements Resources, Stateful, AutoCloseable {
    private static final int CAPACITY_STEPS = 2000;

    private final NetworkBackend backend;
    private final long seed;
    private Function<Horizon, ReplayMemory> memories;
    private @Nullable ReplayMemory memory;
    private @Nullable TransitionModel model;

    /** With a small uniform memory and no model. Closing this closes the backend. */
    public TestResources(Task task, NetworkBackend backend, long seed) {
        this.backend = backend;
        this.seed = seed;
        memories = horizon ->
                new UniformMemoryProvider().create(new UniformMemoryProvider.Options(CAPACITY_STEPS), task, horizon);
    }

    public TestResources withMemory(Function<Horizon, ReplayMemory> factory) {
        memories = factory;
        return this;
    }

    public TestResources withModel(TransitionModel dynamics) {
        model = dynamics;
        return this;
    }

    /** A copy of every variable, by name. */
    public Map<String, float[]> variables() {
        Map<String, float[]> values = new TreeMap<>();
        backend.variables()
                .forEach(variable ->
                        values.put(variable.name(), backend.read(variable).floats()));
        return values;
    }

    /** Overwrites the variables that {@code values} names. */
    public void write(Map<String, float[]> values) {
        Map<String, Variable> known = backend.variables().stream().collect(Collectors.toMap(Variable::name, v -> v));
        values.forEach((name, elements) -> {
            Variable variable = Objects.requireNonNull(known.get(name), () -> name + " is not among " + known.keySet());
            backend.write(variable, Tensor.ofFloats(variable.shape(), elements));
        });
    }

    /** The first output of the algorithm's policy, with the variables as they are now. */
    public Tensor policy(Algorithm algorithm, Tensor observations) {
        Node input = Node.input("observations", observations.type(), observations.shape());
        PolicyHead head = algorithm.policy(input);
        Node output = head.outputs().getFirst();
        Routine routine = backend.compile(Graph.of(output));
        routine.bind(input, observations);
        if (head instanceof PolicyHead.Recurrent recurrent) {
            routine.bind(
                    recurrent.state(),
                    Tensor.zeros(DataType.FLOAT, recurrent.state().shape()));
        }
        routine.run();
        return routine.result(output);
    }

    @Override
    public NetworkBackend backend() {
        return backend;
    }

    @Override
    public Rng random(String name) {
        return new Rng(Rng.derive(seed, name));
    }

    @Override
    public ReplayMemory memory(Horizon horizon) {
        if (memory == null) {
            memory = memories.apply(horizon);
        }
        return memory;
    }

    @Override
    public TransitionModel model() {
        return Objects.requireNonNull(model, "The task has no transition model");
    }

    @Override
    public void sync(State state) {
        for (Variable variable : backend.variables()) {
            Tensor value = backend.read(variable);
            state.child("variables").sync(variable.name(), value);
            if (state.restoring()) {
                backend.write(variable, value);
            }
        }
        if (memory != null) {
            state.sync("memory", memory);
        }
    }

    @Override
    public void close() {
        if (memory != null) {
            memory.close();
        }
        backend.close();
    }
}
