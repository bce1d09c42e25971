package dev.bellman.core.wiring;

import com.google.common.io.Closer;
import com.google.inject.AbstractModule;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.policy.Model;
import java.util.function.Supplier;

/** The bindings of one run. A pipeline's own module may override those of the public types. */
final class RunModule extends AbstractModule {
    private final AgentConfig agentConfig;
    private final Supplier<TransitionModel> model;
    private final Closer closer;

    RunModule(AgentConfig agentConfig, Supplier<TransitionModel> model, Closer closer) {
        this.agentConfig = agentConfig;
        this.model = model;
        this.closer = closer;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        binder().requireExactBindingAnnotations();
        binder().requireAtInjectOnConstructors();
        binder().disableCircularProxies();
        bind(AgentConfig.class).toInstance(agentConfig);
        bind(Resources.class).to(RunResources.class);
        Provider<Task> task = provide(Task.class, agentConfig::task);
        Provider<Algorithm> algorithm = provide(Algorithm.class, () -> agentConfig.newAlgorithm(task.get()));
        Provider<ThreadPool> pool = provide(ThreadPool.class, this::pool);
        Provider<NetworkBackend> backend = provide(NetworkBackend.class, () -> agentConfig.newBackend(pool.get()));
        Provider<RunResources> own =
                provide(RunResources.class, () -> resources(task.get(), backend.get(), pool.get()));
        Provider<Resources> resources = getProvider(Resources.class);
        Provider<Learner> learner = provide(Learner.class, () -> learner(algorithm.get(), resources.get()));
        provide(
                LearnerState.class,
                () -> learnerState(task.get(), algorithm.get(), learner.get(), own.get(), pool.get()));
    }

    /** For a {@code @Provides} method Guice would generate a class through {@code Unsafe}, at which the JVM warns. */
    private <T> Provider<T> provide(Class<T> type, Provider<T> maker) {
        bind(type).toProvider(maker).in(Scopes.SINGLETON);
        return getProvider(type);
    }

    private ThreadPool pool() {
        ThreadPool pool = new ThreadPool(agentConfig.run().threadCount());
        closer.register(pool::close);
        return pool;
    }

    private RunResources resources(Task task, NetworkBackend backend, ThreadPool pool) {
        RunResources resources = new RunResources(agentConfig, task, backend, pool, model, closer);
        resources.closeLater(agentConfig.backend(), backend);
        return resources;
    }

    private Learner learner(Algorithm algorithm, Resources resources) {
        return agentConfig.algorithm().make((_, _) -> algorithm.learner(resources));
    }

    private LearnerState learnerState(
            Task task, Algorithm algorithm, Learner learner, RunResources resources, ThreadPool pool) {
        return new LearnerState(
                task, new Model(agentConfig, algorithm, resources.backend(), pool), learner, resources.memoryInUse());
    }
}
