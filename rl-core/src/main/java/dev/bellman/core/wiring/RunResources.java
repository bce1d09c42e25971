package dev.bellman.core.wiring;

import com.google.common.io.Closer;
import dev.bellman.api.Rng;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.PluginConfig;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a learner may ask of its run. */
final class RunResources implements Resources {
    private final AgentConfig agentConfig;
    private final Task task;
    private final NetworkBackend backend;
    private final ThreadPool pool;
    private final Supplier<TransitionModel> model;
    private final Closer closer;
    private @Nullable ReplayMemory memory;

    RunResources(
            AgentConfig agentConfig,
            Task task,
            NetworkBackend backend,
            ThreadPool pool,
            Supplier<TransitionModel> model,
            Closer closer) {
        this.pool = pool;
        this.agentConfig = agentConfig;
        this.task = task;
        this.backend = backend;
        this.model = model;
        this.closer = closer;
    }

    @Override
    public NetworkBackend backend() {
        return backend;
    }

    @Override
    public Rng random(String name) {
        return new Rng(Rng.derive(Rng.derive(agentConfig.run().seed(), "learner"), name));
    }

    @Override
    public ReplayMemory memory(Horizon horizon) {
        if (memory == null) {
            memory = agentConfig.memory().make((provider, settings) -> provider.create(settings, task, horizon, pool));
            closeLater(agentConfig.memory(), memory);
        }
        return memory;
    }

    @Override
    public TransitionModel model() {
        return model.get();
    }

    /** Has a part closed with the run, and named should that fail. */
    void closeLater(PluginConfig<?> choice, AutoCloseable part) {
        closer.register(() -> {
            try {
                part.close();
            } catch (Throwable e) {
                throw choice.plugin().failure("to close", e);
            }
        });
    }

    Optional<ReplayMemory> memoryInUse() {
        return Optional.ofNullable(memory);
    }
}
