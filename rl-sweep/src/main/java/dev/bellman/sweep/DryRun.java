package dev.bellman.sweep;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.PluginConfig;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a setting's learner on a backend that only counts bytes. That finds what is refused only once the parts are put
 * together, such as a kernel larger than its image, and tells how much memory a trial will take.
 */
final class DryRun implements Resources, NetworkBackend {
    /** For optimizer moments, gradients, the best policy's copy and a checkpoint's. */
    private static final int COPIES_OF_A_VARIABLE = 8;

    private final Configuration configuration;
    private final Task task;
    private final Set<Variable> variables = new LinkedHashSet<>();
    private @Nullable ReplayMemory memory;
    private long bytes;

    private DryRun(Configuration configuration) {
        this.configuration = configuration;
        this.task = configuration.agentConfig().task();
    }

    /** Throws {@link InvalidInputException} if a run would. If not {@code local}, this machine's size does not count. */
    static long bytesNeeded(Configuration configuration, boolean local) {
        try (DryRun dryRun = new DryRun(configuration)) {
            try {
                configuration.agentConfig().newAlgorithm(dryRun.task).learner(dryRun);
            } catch (InvalidInputException e) {
                if (local || dryRun.bytes < LocalRunner.usableBytes()) {
                    throw e;
                }
            } catch (RuntimeException | LinkageError _) {
                // That is no fault of the settings: the trials will fail and give the reason.
            }
            return dryRun.bytes;
        }
    }

    @Override
    public NetworkBackend backend() {
        return this;
    }

    @Override
    public Rng random(String name) {
        return new Rng(0);
    }

    @Override
    public ReplayMemory memory(Horizon horizon) {
        if (memory == null) {
            PluginConfig<MemoryProvider<Record>> choice =
                    configuration.agentConfig().memory();
            bytes += choice.provider().bytes(choice.settings(), task);
            memory = choice.make((provider, settings) -> provider.create(settings, task, horizon));
        }
        return memory;
    }

    @Override
    public TransitionModel model() {
        return configuration.environmentSpec().model();
    }

    @Override
    public Routine compile(Graph graph) {
        bytes += graph.nodes().stream()
                .filter(node -> !(node.op() instanceof Op.Read))
                .mapToLong(node -> (long) node.shape().size() * node.type().bytes())
                .sum();
        return new Routine() {
            @Override
            public void bind(Node input, Tensor tensor) {}

            @Override
            public void run() {}

            @Override
            public Tensor result(Node output) {
                return Tensor.zeros(output.type(), output.shape());
            }
        };
    }

    @Override
    public Tensor read(Variable variable) {
        return Tensor.zeros(DataType.FLOAT, variable.shape());
    }

    @Override
    public void write(Variable variable, Tensor value) {
        if (variables.add(variable)) {
            bytes += COPIES_OF_A_VARIABLE * (long) Float.BYTES * value.shape().size();
        }
    }

    @Override
    public List<Variable> variables() {
        return List.copyOf(variables);
    }

    @Override
    public String device() {
        return "nothing";
    }

    @Override
    public void close() {
        if (memory != null) {
            memory.close();
        }
    }
}
