package dev.bellman.core.policy;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Variable;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.store.Snapshot;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A policy whose weights are in a backend. Its state is those weights and what its preprocessors have learned. */
public final class Model implements Stateful, AutoCloseable {
    private final AgentConfig agentConfig;
    private final Algorithm algorithm;
    private final Preprocessing preprocessing;
    private final NetworkBackend backend;
    private final ThreadPool pool;
    private final boolean stochastic;
    private final boolean recurrent;

    /** The variables that the policy reads, in the order of their names. */
    private final List<Variable> weights;

    private boolean samples;

    public Model(AgentConfig agentConfig, Algorithm algorithm, NetworkBackend backend, ThreadPool pool) {
        this.pool = pool;
        this.agentConfig = agentConfig;
        this.algorithm = algorithm;
        this.backend = backend;
        this.preprocessing = agentConfig.observationSpec().newPreprocessing();
        PolicyHead head = algorithm.policy(preprocessing.outputSpace().input("observations", 1));
        this.stochastic = !(head.actionHead() instanceof PolicyHead.Values);
        this.recurrent = head instanceof PolicyHead.Recurrent;
        this.samples = agentConfig.run().eval().sample().orElse(false);
        this.weights = new Graph(head.outputs(), List.of()).variables();
    }

    public AgentConfig agentConfig() {
        return agentConfig;
    }

    public Algorithm algorithm() {
        return algorithm;
    }

    public Preprocessing preprocessing() {
        return preprocessing;
    }

    public NetworkBackend backend() {
        return backend;
    }

    /** The policy, compiled to act for so many rows at once. */
    public CompiledPolicy compile(int rows) {
        return new CompiledPolicy(
                backend,
                agentConfig.task().withCopies(rows),
                observations -> new CompiledPolicy.Outputs(algorithm.policy(observations), List.of()));
    }

    /** The threads that the backend shares with the environments. */
    public ThreadPool pool() {
        return pool;
    }

    /** Whether the policy carries a state from step to step. */
    public boolean isRecurrent() {
        return recurrent;
    }

    /** Whether the policy is a distribution over actions. */
    public boolean isStochastic() {
        return stochastic;
    }

    /** Whether actions are drawn from that distribution, rather than the most likely taken. */
    public boolean samples() {
        return stochastic && samples;
    }

    public void setSamples(boolean value) {
        samples = value;
    }

    /** A copy of the state. Throws {@link DivergenceException} if a weight is not finite, so a copy is always fit to keep. */
    public Snapshot snapshot() {
        for (Variable variable : weights) {
            String name = "the weights " + variable.name();
            for (float value : backend.read(variable).floats()) {
                DivergenceException.requireFinite(name, value);
            }
        }
        return Snapshot.of(this);
    }

    /** The SHA-256 of each weight's name in UTF-8 and its values as little-endian floats, in the order of their names. */
    public String weightsSha256() {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Variable variable : weights) {
            hasher.putString(variable.name(), StandardCharsets.UTF_8);
            for (float value : backend.read(variable).floats()) {
                hasher.putFloat(value);
            }
        }
        return hasher.hash().toString();
    }

    @Override
    public void sync(State state) {
        state.sync("weights", new StoredVariables(backend, weights));
        state.sync("preprocessors", preprocessing);
    }

    @Override
    public void close() {
        try (pool) {
            backend.close();
        }
    }
}
